// Checks whether turns can account for a change, by counting lines and ignoring their positions.
import type { Change } from '../snapshots/types';
import { blobOf, entryOf, linesOf, type Content, type Contents } from './content';

/** For each line, how many copies a change adds (positive) or removes (negative). */
export type Balance = Map<string, number>;

export function addTo(balance: Balance, lines: readonly string[], count: number): void {
  for (const line of lines) balance.set(line, (balance.get(line) ?? 0) + count);
}

/** Line endings are ignored, because a checkout may convert them. Content that is not text counts as one line. */
export function balanceOf(before: Content, after: Content, balance: Balance = new Map()): Balance {
  const read = (side: Content): string[] =>
    (linesOf(side)?.map((line) => line.trimEnd()) ?? [blobOf(entryOf(side)) ?? '']).filter(Boolean);
  addTo(balance, read(before), -1);
  addTo(balance, read(after), 1);
  return balance;
}

export async function loadBalance(
  { before, after }: Pick<Change, 'before' | 'after'>,
  contents: Contents,
  balance?: Balance,
): Promise<Balance> {
  return balanceOf(await contents.load(before), await contents.load(after), balance);
}

/** Whether the steps add and remove at least the lines in `counts`. Extra lines may have been undone since. */
export function isExplained(balance: Balance, steps: readonly Balance[]): boolean {
  return [...balance].every(([line, count]) => {
    const alike = steps.map((step) => Math.max(0, (step.get(line) ?? 0) * Math.sign(count)));
    return alike.reduce((sum, each) => sum + each, 0) >= Math.abs(count);
  });
}
