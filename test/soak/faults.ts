// Each fault is injected from outside the product, and has ended when its function resolves.
import Sqlite from 'better-sqlite3';
import { execa } from 'execa';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { whichCommandSync } from 'which-command';
import { backgroundProcesses, killIfRunning } from '../support/background';
import { poll } from '../support/poll';
import { errors, httpError } from '../support/replies';
import type { Round } from './plan';
import type { World } from './world';

/** Longer than the product waits for a lock. */
const LONG_LOCK_MS = 6500;
/** Longer than the product waits before it first retries a job. */
const OUTAGE_MS = 3000;

export const FAULTS = {
  async killCodex(world: World, { sides }: Round) {
    const pid = await world.host(sides.victim).call('codexPid');
    await world.recordProcesses();
    if (pid) process.kill(pid, 'SIGKILL');
  },

  async killHost(world: World, { sides }: Round) {
    await world.recordProcesses();
    await world.replaceHost(sides.victim);
  },

  /** In every other such round the window is killed first, so that nothing starts the process again. */
  async killBackground(world: World, { sides, forMs }: Round) {
    const { pid: parent } = world.host(sides.run);
    const { pid } = await poll('a background process', () =>
      backgroundProcesses(world.dataFolder).find((each) => each.parent === parent),
    );
    await sleep(forMs);
    await world.recordProcesses();
    if (sides.victim === sides.run) await world.replaceHost(sides.run);
    killIfRunning(pid);
  },

  cutStreams: (world: World, { forMs }: Round) => world.cutStreamsWhile(sleep(forMs)),

  modelOutage(world: World, { number, forMs }: Round) {
    const usageLimit = errors.usageLimit(Math.ceil((Date.now() + OUTAGE_MS + forMs) / 1000));
    const failures = [httpError(500, {}), usageLimit, httpError(503, {}), errors.tooManyRequests()];
    return world.failRequestsWhile(sleep(OUTAGE_MS + forMs), failures[number % failures.length]!);
  },

  lockBriefly: (world: World, { forMs }: Round) => lockDatabases(world, forMs),

  lockForLong: (world: World, { forMs }: Round) => lockDatabases(world, LONG_LOCK_MS + forMs),

  /** A file size limit of 0 makes every write of that process fail, as a full disk would. */
  async failWrites(world: World, { sides, forMs }: Round) {
    const limit = (bytes: string) =>
      execa('prlimit', [`--pid=${world.host(sides.victim).pid}`, `--fsize=${bytes}:`]);
    await limit('0');
    await sleep(forMs);
    await limit('unlimited');
  },
};

export type FaultName = keyof typeof FAULTS;

/** Only Linux has `prlimit`. */
export function availableFaults(): FaultName[] {
  return (Object.keys(FAULTS) as FaultName[]).filter(
    (name) => name !== 'failWrites' || whichCommandSync('prlimit'),
  );
}

async function lockDatabases(world: World, ms: number): Promise<void> {
  const databases = ['wheelhouse.db', 'snapshots.db'].map((name) => new Sqlite(join(world.dataFolder, name)));
  try {
    for (const database of databases) database.exec('BEGIN IMMEDIATE');
    await sleep(ms);
  } finally {
    for (const database of databases) database.close();
  }
}
