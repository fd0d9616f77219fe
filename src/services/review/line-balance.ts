// Tells whether turns can have made a change, by counting lines. Where the lines stand does not matter.
import type { Change } from '../snapshots/types';
import { blobOf, entryOf, linesOf, type Content, type Contents } from './content';

/** How many more of each line there are after a change, or how many fewer. */
export type Balance = Map<string, number>;

export function addTo(balance: Balance, lines: readonly string[], count: number): void {
  for (const line of lines) balance.set(line, (balance.get(line) ?? 0) + count);
}

/** Lines count without their endings, which a checkout may convert. What is not text is one line. */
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

/** Whether the steps add and remove at least what `balance` does. They may do more, which was undone since. */
export function isExplained(balance: Balance, steps: readonly Balance[]): boolean {
  return [...balance].every(([line, count]) => {
    const alike = steps.map((step) => Math.max(0, (step.get(line) ?? 0) * Math.sign(count)));
    return alike.reduce((sum, each) => sum + each, 0) >= Math.abs(count);
  });
}
