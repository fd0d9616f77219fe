import type { Hunk, LineRange } from '../../../services/review';

export function rangeOfHunk({ newStart, newEnd }: Hunk): LineRange {
  return { start: newStart, end: newEnd };
}

/** The lines from the first to the last hunk in `selected`. A hunk with no lines on `side` counts if adjacent. */
export function rangeOfHunksIn(
  hunks: readonly Hunk[],
  selected: LineRange,
  side: 'old' | 'new',
): LineRange | undefined {
  const within = hunks.filter((hunk) => {
    const [start, end] = side === 'old' ? [hunk.oldStart, hunk.oldEnd] : [hunk.newStart, hunk.newEnd];
    return start === end
      ? selected.start <= start && start <= selected.end
      : start < selected.end && selected.start < end;
  });
  const [first, last] = [within[0], within.at(-1)];
  return first && last && { start: first.newStart, end: last.newEnd };
}

/** Finds a stale lens's hunk. A Keep above it shifts its old lines and an Undo its new ones, so either may match. */
export function relocateHunk(hunks: readonly Hunk[], seen: Hunk): Hunk | undefined {
  const size = (hunk: Hunk): string => `${hunk.oldEnd - hunk.oldStart} ${hunk.newEnd - hunk.newStart}`;
  const candidates = hunks.filter(
    (hunk) =>
      size(hunk) === size(seen) && (hunk.newStart === seen.newStart || hunk.oldStart === seen.oldStart),
  );
  return candidates.length === 1 ? candidates[0] : undefined;
}
