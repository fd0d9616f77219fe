// An apply includes the user's own edits in the worktree. Undo must ask before it reverts those.
import {
  addLineCounts,
  blobId,
  diffPaths,
  DOUBTS,
  isCoveredBy,
  loadLineDelta,
  toFileDiffs,
  type ContentStore,
  type FileDiff,
  type LineCounts,
  type TurnChange,
} from '../../review';

/**
 * Adds a doubt to the files whose changes no turn accounts for. `turnDiffs` is what the worktree's turns changed.
 * `starts` overrides `before` for the files whose review starts from other content than the apply did.
 */
export async function markManualEdits(
  applied: readonly TurnChange[],
  starts: readonly TurnChange[],
  turnDiffs: readonly FileDiff[],
  contents: ContentStore,
): Promise<TurnChange[]> {
  const startByPath = new Map(starts.map((change) => [change.path, change]));
  const files = toFileDiffs(applied).map((file) => ({
    ...file,
    before: (startByPath.get(file.path) ?? file).before,
  }));
  const groupKey = renameGroupKey([...files, ...turnDiffs]);
  const undoubted = turnDiffs.filter(({ doubt }) => !doubt);
  const certain = Map.groupBy(undoubted, groupKey);
  const edited = new Set<string>();
  for (const [name, group] of Map.groupBy(files, groupKey)) {
    const steps = certain.get(name) ?? [];
    if (group.every((file) => steps.some((step) => isSame(step, file)))) continue;
    const total: LineCounts = new Map();
    for (const file of group) await fileDelta(file, contents, total);
    // A manual merge may also drop lines of the main checkout. Ignore those: an undo only restores them.
    if (group.some(({ path }) => startByPath.has(path)))
      for (const [line, count] of total) if (count < 0) total.delete(line);
    if (!isCoveredBy(total, await Promise.all(steps.map((step) => fileDelta(step, contents)))))
      for (const { path } of group) edited.add(path);
  }
  return applied.map((change) => (edited.has(change.path) ? { ...change, doubt: DOUBTS.worktree } : change));
}

/** Returns a function that gives the same key to all paths that renames connect. */
function renameGroupKey(files: readonly FileDiff[]): (file: FileDiff) => string {
  const next = new Map<string, string>();
  const finalPath = (path: string): string => {
    const later = next.get(path);
    return later === undefined ? path : finalPath(later);
  };
  for (const [from, to] of files.map((file) => diffPaths(file)))
    if (from && to && finalPath(from) !== finalPath(to)) next.set(finalPath(from), finalPath(to));
  return ({ path }) => finalPath(path);
}

function isSame(a: FileDiff, b: FileDiff): boolean {
  const keyOf = ({ from, path, before, after }: FileDiff): string =>
    JSON.stringify([from, path, blobId(before), blobId(after)]);
  return keyOf(a) === keyOf(b);
}

/** Counts a file's path like a line, so that a turn must account for a rename too. No text line has a NUL. */
async function fileDelta(file: FileDiff, contents: ContentStore, total?: LineCounts): Promise<LineCounts> {
  const counts = await loadLineDelta(file, contents, total);
  if (blobId(file.before)) addLineCounts(counts, [`\0${file.from ?? file.path}`], -1);
  if (blobId(file.after)) addLineCounts(counts, [`\0${file.path}`], 1);
  return counts;
}
