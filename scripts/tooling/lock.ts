// Locks shared by all of a user's processes. A lock is a folder with one file, named after its holder's pid.
import { mkdirSync, mkdtempSync, readdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CACHE } from './paths';

type LockName = 'build' | 'editor' | 'install';

const LOCKS = join(CACHE, 'locks');
const RETRY_MS = 250;

/** Waits for the lock and returns a release function. Reentrant for the holder and its child processes. */
export async function acquireLock(name: LockName): Promise<() => void> {
  const lock = join(LOCKS, name);
  const inherited = `WHEELHOUSE_${name.toUpperCase()}_LOCK_HOLDER`;
  if (process.env[inherited] && process.env[inherited] === holderOf(lock)) return () => {};
  const ticket = join(`${lock}.queue`, `${Date.now()}-${process.pid}`);
  mkdirSync(ticket, { recursive: true });
  let announced = false;
  while (!isNext(ticket) || !tryToTake(lock)) {
    const holder = holderOf(lock);
    if (!holder || !isAlive(Number(holder))) {
      remove(lock, holder);
    } else if (!announced) {
      console.log(`Waiting for process ${holder}, which holds the ${name} lock…`);
      announced = true;
    }
    await sleep(RETRY_MS);
  }
  rmSync(ticket, { recursive: true, force: true });

  function release(): void {
    process.off('exit', release);
    delete process.env[inherited];
    remove(lock, String(process.pid));
  }
  process.env[inherited] = String(process.pid);
  process.on('exit', release);
  return release;
}

export async function withLock<T>(name: LockName, work: () => Promise<T>): Promise<T> {
  const release = await acquireLock(name);
  try {
    return await work();
  } finally {
    release();
  }
}

/** First come, first served, so that nobody waits for ever. */
function isNext(ticket: string): boolean {
  const queue = dirname(ticket);
  const earlier = readdirSync(queue).filter((name) => name < basename(ticket));
  const dead = earlier.filter((name) => !isAlive(Number(name.split('-')[1])));
  for (const name of dead) rmSync(join(queue, name), { recursive: true, force: true });
  return dead.length === earlier.length;
}

/** Renaming onto a folder that has a file in it fails, so a lock never exists without its holder. */
function tryToTake(lock: string): boolean {
  const claim = mkdtempSync(`${lock}-`);
  writeFileSync(join(claim, String(process.pid)), '');
  try {
    renameSync(claim, lock);
    return true;
  } catch {
    rmSync(claim, { recursive: true });
    return false;
  }
}

function holderOf(lock: string): string | undefined {
  try {
    return readdirSync(lock)[0];
  } catch {
    return undefined;
  }
}

/** Removes only this holder's file, so a lock that someone else has taken meanwhile stays. */
function remove(lock: string, holder: string | undefined): void {
  if (holder) rmSync(join(lock, holder), { force: true });
  try {
    rmdirSync(lock);
  } catch {
    // Already gone, or taken again.
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
