// Finds processes that are no longer in a child's process group. Windows offers no way to read their variables.
import { readdir, readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { startProgram } from './programs';

const POLL_MS = 10;
/** A process can be stuck in the kernel, or suspended. */
const EXIT_TIMEOUT_MS = 10_000;

/** Kills the processes that inherited all of these variables. Resolves when they are gone. */
export async function killOrphans(variables: Readonly<Record<string, string>>): Promise<void> {
  const words = Object.entries(variables).map(([name, value]) => `${name}=${value}`);
  const deadline = AbortSignal.timeout(EXIT_TIMEOUT_MS);
  // Look again after each kill, since one of them may have just started another.
  while (!deadline.aborted) {
    const pids = await findProcesses(words);
    if (pids.length === 0) return;
    pids.forEach(kill);
    await sleep(POLL_MS);
  }
}

/** Resolves when the processes that now run with this argument have exited. */
export async function waitForOrphans(argument: string): Promise<void> {
  const deadline = AbortSignal.timeout(EXIT_TIMEOUT_MS);
  let pids = await findProcesses([argument]);
  while (pids.length > 0 && !deadline.aborted) {
    await sleep(POLL_MS);
    const running = await findProcesses([argument]);
    pids = pids.filter((pid) => running.includes(pid));
  }
}

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // The process has already exited.
  }
}

/** The processes that have each of the words among their arguments and `NAME=value` variables. */
async function findProcesses(words: readonly string[]): Promise<number[]> {
  if (process.platform === 'win32') return [];
  const rows = await (process.platform === 'linux' ? rowsFromProc() : rowsFromPs());
  const matching = rows.filter((row) => words.every((word) => `${row} `.includes(` ${word} `)));
  return matching.map((row) => Number.parseInt(row));
}

async function rowsFromProc(): Promise<string[]> {
  const rows: string[] = [];
  for (const pid of await readdir('/proc').catch(() => [])) {
    if (!/^\d+$/.test(pid)) continue;
    const read = (name: string): Promise<string> => readFile(`/proc/${pid}/${name}`, 'utf8').catch(() => '');
    const parts = await Promise.all([read('cmdline'), read('environ')]);
    rows.push([pid, ...parts].join(' ').replaceAll('\0', ' '));
  }
  return rows;
}

async function rowsFromPs(): Promise<string[]> {
  const args = ['-AEww', '-o', 'pid=,command='];
  return (await startProgram('/bin/ps', args, { lines: true, reject: false })).stdout;
}
