import { alignLines } from './align-lines';
import { applyEdits, diffHunks, endingOf, toLineEdits, type LineEdit, type Lines } from './lines';

export type MergeWinner = 'current' | 'target';

/** Lines of the base that one side or both have edited. */
interface Region {
  readonly start: number;
  readonly end: number;
  readonly ours: LineEdit[];
  readonly theirs: LineEdit[];
}

interface RegionVersion {
  /** For each line of the base: this side's version of it, or undefined if it was deleted. */
  readonly lines: (string | undefined)[];
  /** The new lines before each line of the base, and after the last. */
  readonly inserted: string[][];
}

const WORD = /[\w\x80-\xff]/;
/** Matches what a formatter may change without making the line a different one. */
const FORMATTING = /[\s'"`]|[,;]\s*$/g;

/** Three-way merge. Edits that overlap set `conflict`, and are then merged line by line. */
export function mergeLines(
  base: Lines,
  current: Lines,
  target: Lines,
  winner: MergeWinner = 'target',
): { lines: Lines; conflict: boolean } {
  [base, target] = matchLineBreaks(current, base, target);
  let conflict = false;
  const merged = findRegions(base, current, target).map((region): LineEdit => {
    const { start, end, ours, theirs } = region;
    if (ours.length === 0 || theirs.length === 0 || agrees(base, region))
      return { start, end, lines: applyEdits(base, theirs.length > 0 ? theirs : ours, start, end) };
    conflict = true;
    return { start, end, lines: resolveConflict(base, region, winner) };
  });
  return { lines: restoreLineBreaks(applyEdits(base, merged, 0, base.length)), conflict };
}

/** `current`, without the edits that `target` has too. */
export function withoutSharedEdits(base: Lines, current: Lines, target: Lines): Lines {
  [base, target] = matchLineBreaks(current, base, target);
  const own = findRegions(base, current, target).flatMap((region) =>
    agrees(base, region) ? [] : region.ours,
  );
  return restoreLineBreaks(applyEdits(base, own, 0, base.length));
}

/** Adjacent edits go into separate regions, except two insertions at one place, whose order is ambiguous. */
function findRegions(base: Lines, current: Lines, target: Lines): Region[] {
  const ours = new Set(toLineEdits(current, diffHunks(base, current)));
  const edits = [...ours, ...toLineEdits(target, diffHunks(base, target))];
  const regions: Region[] = [];
  for (const edit of edits.sort((a, b) => a.start - b.start || a.end - b.end)) {
    const last = regions.at(-1);
    const joins = last && (edit.start < last.end || edit.end === last.start);
    const region = joins ? last : { start: edit.start, end: edit.end, ours: [], theirs: [] };
    (ours.has(edit) ? region.ours : region.theirs).push(edit);
    regions[regions.length - (joins ? 1 : 0)] = { ...region, end: Math.max(region.end, edit.end) };
  }
  return regions;
}

function agrees(base: Lines, { start, end, ours, theirs }: Region): boolean {
  return applyEdits(base, ours, start, end).join('') === applyEdits(base, theirs, start, end).join('');
}

/** Merges a conflicting region by line. A line that only one side changed or added is taken from that side. */
function resolveConflict(base: Lines, region: Region, winner: MergeWinner): Lines {
  const lines = base.slice(region.start, region.end);
  // Lines that both sides added must not appear twice.
  const isDuplicate = (edit: LineEdit): boolean =>
    edit.lines.length > 0 &&
    region.ours.some((own) => `\n${own.lines.join('')}`.includes(`\n${edit.lines.join('')}`));
  const wanted = region.theirs.map((edit) => (isDuplicate(edit) ? { ...edit, lines: [] } : edit));
  const duplicates = new Set(region.theirs.filter(isDuplicate).flatMap((edit) => edit.lines));
  const [ours, theirs] = [alignToBase(base, region, region.ours), alignToBase(base, region, wanted)];
  const isIntact = (index: number): boolean =>
    ours.lines[index]?.replace(FORMATTING, '') === lines[index]?.replace(FORMATTING, '');
  const contested = [...lines.entries()].filter(
    ([index, line]) => theirs.lines[index] !== line && WORD.test(line),
  );
  // Braces and blank lines match by chance, so only lines with words show that the base survives.
  if (winner === 'current' && contested.length > 0 && !contested.some(([index]) => isIntact(index)))
    return applyEdits(base, region.ours, region.start, region.end);

  return [...lines, undefined].flatMap((line, index) => {
    const [ourLine, theirLine] = [ours.lines[index], theirs.lines[index]];
    const takesTheirs = isIntact(index) || (winner === 'target' && !duplicates.has(ourLine ?? ''));
    const chosen = theirLine !== line && takesTheirs ? theirLine : ourLine;
    return [theirs.inserted[index] ?? [], ours.inserted[index] ?? [], chosen ?? []].flat();
  });
}

function alignToBase(base: Lines, { start, end }: Region, edits: readonly LineEdit[]): RegionVersion {
  const version: RegionVersion = {
    lines: base.slice(start, end),
    inserted: Array.from({ length: end - start + 1 }, () => []),
  };
  for (const edit of edits) {
    const origins = alignLines(base.slice(edit.start, edit.end), edit.lines);
    const offset = edit.start - start;
    version.lines.fill(undefined, offset, edit.end - start);
    let next = offset;
    for (const [index, line] of edit.lines.entries()) {
      const origin = origins[index];
      if (origin === undefined) version.inserted[next]?.push(line);
      else [version.lines[offset + origin], next] = [line, offset + origin + 1];
    }
  }
  return version;
}

/** Gives `base` and `target` the line breaks of `current`, so that converting a file does not count as an edit. */
function matchLineBreaks(current: Lines, base: Lines, target: Lines): [Lines, Lines] {
  const [from, to] = [uniformLineBreak(base), uniformLineBreak(current)];
  if (!from || !to || from === to) return [base, target];
  const convert = (lines: Lines): Lines => lines.map((line) => line.replace(/\r?\n$/, to));
  return [convert(base), convert(target)];
}

/** The line break that all lines use. Undefined if there is none, or both kinds occur. */
function uniformLineBreak(lines: Lines): string | undefined {
  const kinds = new Set(lines.flatMap((line) => endingOf(line) ?? []));
  return kinds.size === 1 ? [...kinds][0] : undefined;
}

/** One side may drop the final line break while the other adds lines after it. */
function restoreLineBreaks(lines: Lines): Lines {
  const lineBreak = lines.some((line) => line.endsWith('\r\n')) ? '\r\n' : '\n';
  return lines.map((line, index) =>
    line.endsWith('\n') || index === lines.length - 1 ? line : line + lineBreak,
  );
}
