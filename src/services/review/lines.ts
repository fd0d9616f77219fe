import { diffArrays } from 'diff';

/** Diffing costs the square of this. Past it, all between the first and the last change is one hunk. */
const MAX_CHANGED_LINES = 1000;

/** Each line keeps its line break, and each character is one byte, so joining them gives the file back exactly. */
export type Lines = readonly string[];

/** Lines count from 0, and ends are exclusive. An insertion has an empty old range. */
export interface Hunk {
  readonly oldStart: number;
  readonly oldEnd: number;
  readonly newStart: number;
  readonly newEnd: number;
}

interface Edit {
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

export function diffHunks(before: Lines, after: Lines): Hunk[] {
  let start = 0;
  while (start < before.length && before[start] === after[start]) start++;
  let [oldEnd, newEnd] = [before.length, after.length];
  while (oldEnd > start && newEnd > start && before[oldEnd - 1] === after[newEnd - 1])
    [oldEnd, newEnd] = [oldEnd - 1, newEnd - 1];

  const parts = diffArrays(before.slice(start, oldEnd), after.slice(start, newEnd), {
    maxEditLength: MAX_CHANGED_LINES,
  });
  if (!parts) return [{ oldStart: start, oldEnd, newStart: start, newEnd }];

  const hunks: Hunk[] = [];
  let at = { oldStart: start, newStart: start };
  for (const { added, removed, count } of parts) {
    const end = { oldEnd: at.oldStart + (added ? 0 : count), newEnd: at.newStart + (removed ? 0 : count) };
    if (added || removed) {
      const continued = hunks.at(-1)?.oldEnd === at.oldStart ? hunks.pop() : undefined;
      hunks.push({ ...at, ...continued, ...end });
    }
    at = { oldStart: end.oldEnd, newStart: end.newEnd };
  }
  return hunks;
}

/** `before`, with only these of its hunks towards `after` applied. */
export function applyHunks(before: Lines, after: Lines, hunks: readonly Hunk[]): Lines {
  return applyEdits(before, toEdits(after, hunks), 0, before.length);
}

/** Whether a hunk lies on the new lines `start` to `end`. A deletion lies on the lines to either side of it. */
export function touches({ newStart, newEnd }: Hunk, start: number, end: number): boolean {
  return newStart === newEnd ? start <= newStart && newStart <= end : newStart < end && start < newEnd;
}

/** Three-way merge. Where both sides changed the same lines differently, `target` wins and `conflict` is set. */
export function mergeLines(base: Lines, current: Lines, target: Lines): { lines: Lines; conflict: boolean } {
  const ours = toEdits(current, diffHunks(base, current));
  const theirs = new Set(toEdits(target, diffHunks(base, target)));
  const merged: Edit[] = [];
  let conflict = false;
  for (const { start, end, edits } of groupOverlapping([...ours, ...theirs])) {
    const { fromTarget = [], fromCurrent = [] } = Object.groupBy(edits, (edit) =>
      theirs.has(edit) ? 'fromTarget' : 'fromCurrent',
    );
    const lines = applyEdits(base, fromTarget.length > 0 ? fromTarget : fromCurrent, start, end);
    if (fromTarget.length > 0 && fromCurrent.length > 0) {
      conflict ||= lines.join('') !== applyEdits(base, fromCurrent, start, end).join('');
    }
    merged.push({ start, end, lines });
  }
  return { lines: keepLinesApart(applyEdits(base, merged, 0, base.length)), conflict };
}

/** Edits that merely meet are independent, except for two insertions at one place, which have no order. */
function groupOverlapping(edits: Edit[]): { start: number; end: number; edits: Edit[] }[] {
  const groups: { start: number; end: number; edits: Edit[] }[] = [];
  for (const edit of edits.sort((a, b) => a.start - b.start || a.end - b.end)) {
    const last = groups.at(-1);
    if (last && (edit.start < last.end || edit.end === last.start)) {
      last.end = Math.max(last.end, edit.end);
      last.edits.push(edit);
    } else {
      groups.push({ start: edit.start, end: edit.end, edits: [edit] });
    }
  }
  return groups;
}

/** One side may drop the final line break while the other adds lines after it. */
function keepLinesApart(lines: Lines): Lines {
  const lineBreak = lines.some((line) => line.endsWith('\r\n')) ? '\r\n' : '\n';
  return lines.map((line, index) =>
    line.endsWith('\n') || index === lines.length - 1 ? line : line + lineBreak,
  );
}

function toEdits(after: Lines, hunks: readonly Hunk[]): Edit[] {
  return hunks.map((hunk) => ({
    start: hunk.oldStart,
    end: hunk.oldEnd,
    lines: after.slice(hunk.newStart, hunk.newEnd),
  }));
}

/** What the lines `from` to `to` of `base` become. */
function applyEdits(base: Lines, edits: readonly Edit[], from: number, to: number): Lines {
  const pieces: Lines[] = [];
  let at = from;
  for (const { start, end, lines } of edits) {
    pieces.push(base.slice(at, start), lines);
    at = end;
  }
  return [...pieces, base.slice(at, to)].flat();
}
