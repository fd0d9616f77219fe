import { applyEdits, diffHunks, textLines, toBytes, type FsContent, type Lines } from '../../review';
import type { MergeVersions } from './file-versions';

/** The result of a manual merge, without the lines taken from the worktree. What the user typed stays. */
export function withoutIncoming({ base, current, incoming }: MergeVersions, result: FsContent): FsContent {
  const [old = [], ours = [], theirs = [], merged = []] = [base, current, incoming, result].map(textLines);
  const work = diffHunks(old, theirs);
  const isAdded = lineMatcher(work.flatMap(({ newStart, newEnd }) => theirs.slice(newStart, newEnd)));
  const isRemoved = lineMatcher(work.flatMap(({ oldStart, oldEnd }) => old.slice(oldStart, oldEnd)));
  const typed = diffHunks(ours, merged).map(({ oldStart: start, oldEnd: end, newStart, newEnd }) => {
    const [before, after] = [ours.slice(start, end), merged.slice(newStart, newEnd)];
    // Braces and blank lines match by chance.
    const isTaken =
      after.some((line) => /\w/.test(line) && isAdded(line)) || (after.length > 0 && after.every(isAdded));
    if (isTaken) return { start, end, lines: [...before, ...after.filter((line) => !isAdded(line))] };
    return { start, end, lines: after.length > 0 ? after : before.filter(isRemoved) };
  });
  if (result?.kind !== 'file') return current;
  return { ...result, bytes: toBytes(applyEdits(ours, typed, 0, ours.length)) };
}

function lineMatcher(lines: Lines): (line: string) => boolean {
  const known = new Set(lines.map((line) => line.trimEnd()));
  return (line) => known.has(line.trimEnd());
}
