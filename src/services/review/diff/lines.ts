import { diffArrays } from 'diff';

/** Diffing is quadratic in this limit. Beyond it, everything from the first to the last change is one hunk. */
const MAX_MOVED_LINES = 1000;

/** Each line keeps its line break, and each character is one byte, so joining them gives the file back exactly. */
export type Lines = readonly string[];

/** Lines count from 0, and ends are exclusive. An insertion has an empty old range. */
export interface Hunk {
  readonly oldStart: number;
  readonly oldEnd: number;
  readonly newStart: number;
  readonly newEnd: number;
}

export type LineEnding = '\n' | '\r\n';

export interface LineEdit {
  readonly start: number;
  readonly end: number;
  readonly lines: Lines;
}

export function toLines(bytes: Buffer): Lines {
  return bytes.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export function toBytes(lines: Lines): Buffer {
  return Buffer.from(lines.join(''), 'latin1');
}

export function endingOf(line: string): LineEnding | undefined {
  return line.endsWith('\r\n') ? '\r\n' : line.endsWith('\n') ? '\n' : undefined;
}

export function diffHunks(before: Lines, after: Lines): Hunk[] {
  let start = 0;
  while (start < before.length && before[start] === after[start]) start++;
  let [oldEnd, newEnd] = [before.length, after.length];
  while (oldEnd > start && newEnd > start && before[oldEnd - 1] === after[newEnd - 1])
    [oldEnd, newEnd] = [oldEnd - 1, newEnd - 1];

  const hunks: Hunk[] = [];
  let at = { oldStart: start, newStart: start };
  const matches = matchLines(before.slice(start, oldEnd), after.slice(start, newEnd));
  for (const [old, current] of [...matches, [oldEnd - start, newEnd - start] as const]) {
    const end = { oldEnd: start + old, newEnd: start + current };
    if (end.oldEnd > at.oldStart || end.newEnd > at.newStart) hunks.push({ ...at, ...end });
    at = { oldStart: end.oldEnd + 1, newStart: end.newEnd + 1 };
  }
  return hunks;
}

/** The index pairs of the lines that both sides share. Lines on only one side are dropped first, for speed. */
function matchLines(before: Lines, after: Lines): (readonly [number, number])[] {
  const shared = (lines: Lines, other: ReadonlySet<string>): number[] =>
    lines.flatMap((line, index) => (other.has(line) ? index : []));
  const [olds, news] = [shared(before, new Set(after)), shared(after, new Set(before))];
  const parts = diffArrays(olds, news, {
    comparator: (old, current) => before[old] === after[current],
    maxEditLength: MAX_MOVED_LINES,
  });
  const matches: (readonly [number, number])[] = [];
  let [old, current] = [0, 0];
  for (const { added, removed, count } of parts ?? []) {
    if (added) current += count;
    else if (removed) old += count;
    else for (let left = count; left > 0; left--) matches.push([olds[old++] ?? 0, news[current++] ?? 0]);
  }
  return matches;
}

export function applyHunks(before: Lines, after: Lines, hunks: readonly Hunk[]): Lines {
  return applyEdits(before, toLineEdits(after, hunks), 0, before.length);
}

/** Whether a hunk overlaps the new lines `start` to `end`. A deletion touches the lines on either side of it. */
export function hunkTouches({ newStart, newEnd }: Hunk, start: number, end: number): boolean {
  return newStart === newEnd ? start <= newStart && newStart <= end : newStart < end && start < newEnd;
}

export function toLineEdits(after: Lines, hunks: readonly Hunk[]): LineEdit[] {
  return hunks.map((hunk) => ({
    start: hunk.oldStart,
    end: hunk.oldEnd,
    lines: after.slice(hunk.newStart, hunk.newEnd),
  }));
}

/** What the lines `from` to `to` of `base` become. */
export function applyEdits(base: Lines, edits: readonly LineEdit[], from: number, to: number): Lines {
  const pieces: Lines[] = [];
  let at = from;
  for (const { start, end, lines } of edits) {
    pieces.push(base.slice(at, start), lines);
    at = end;
  }
  return [...pieces, base.slice(at, to)].flat();
}
