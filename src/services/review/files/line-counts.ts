// Checks whether turns can account for a change, by counting lines and ignoring their positions.
import type { SnapshotChange } from '../../snapshots';
import { blobId, entryFor, textLines, type ContentStore, type FsContent } from './content';

/** For each line, how many copies a change adds (positive) or removes (negative). */
export type LineCounts = Map<string, number>;

export function addLineCounts(counts: LineCounts, lines: readonly string[], count: number): void {
  for (const line of lines) counts.set(line, (counts.get(line) ?? 0) + count);
}

/** Line endings are ignored, because a checkout may convert them. Content that is not text counts as one line. */
export function lineDelta(before: FsContent, after: FsContent, counts: LineCounts = new Map()): LineCounts {
  const read = (side: FsContent): string[] =>
    (textLines(side)?.map((line) => line.trimEnd()) ?? [blobId(entryFor(side)) ?? '']).filter(Boolean);
  addLineCounts(counts, read(before), -1);
  addLineCounts(counts, read(after), 1);
  return counts;
}

export async function loadLineDelta(
  { before, after }: Pick<SnapshotChange, 'before' | 'after'>,
  contents: ContentStore,
  counts?: LineCounts,
): Promise<LineCounts> {
  return lineDelta(await contents.load(before), await contents.load(after), counts);
}

/** Whether the steps add and remove at least the lines in `counts`. Extra lines may have been undone since. */
export function isCoveredBy(counts: LineCounts, steps: readonly LineCounts[]): boolean {
  return [...counts].every(([line, count]) => {
    const sameSign = steps.map((step) => Math.max(0, (step.get(line) ?? 0) * Math.sign(count)));
    return sameSign.reduce((sum, each) => sum + each, 0) >= Math.abs(count);
  });
}
