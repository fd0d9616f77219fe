import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** One line of the table. */
export interface Row {
  readonly name: string;
  readonly unit: 'ms' | 'MB' | '%' | 'elements' | 'processes';
  readonly value: number;
  /** What the alternative took in the same run. */
  readonly baseline?: number;
  /** The most that is allowed. */
  readonly target?: number;
  /** What the target limits. By default the ratio if there is a baseline, else the value. */
  readonly limits?: 'ratio' | 'excess' | 'value';
}

export type Benchmark = () => Promise<Row[]>;

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;
}

/** Interleaves the runs, round after round, and returns the median of each. The first `warmUps` rounds do not count. */
export async function takeTurns(
  rounds: number,
  runs: readonly (() => Promise<number>)[],
  warmUps = 0,
): Promise<number[]> {
  const results = runs.map((): number[] => []);
  for (let round = 0; round < warmUps + rounds; round++) {
    for (const [index, run] of runs.entries()) results[index]!.push(await run());
  }
  return results.map((values) => median(values.slice(warmUps)));
}

/** In milliseconds. */
export async function time(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** This thread's own time, in milliseconds, which other work on the machine hardly changes. */
export function threadCpu(): number {
  const { user, system } = process.threadCpuUsage();
  return (user + system) / 1000;
}

/** The longest gap, in milliseconds, between two iterations of this thread's event loop during `work`. */
export async function longestStall(
  work: () => Promise<unknown>,
  clock = () => performance.now(),
): Promise<number> {
  let last = clock();
  let longest = 0;
  const tick = (): void => {
    const now = clock();
    longest = Math.max(longest, now - last);
    last = now;
  };
  const timer = setInterval(tick, 5);
  await work().finally(() => clearInterval(timer));
  tick();
  return longest;
}

/** Blocks allocated, as `du` counts them. */
export function diskMegabytes(folder: string): number {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return paths.reduce((sum, path) => sum + statSync(join(folder, path)).blocks * 512, 0) / 1e6;
}
