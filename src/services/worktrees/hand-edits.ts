// An apply takes all of a worktree's work, also what the user wrote there. Undo must ask before it removes that.
import { newLines, unexplained } from '../review/authorship';
import { pathsOfFile, toFileDiffs, type FileDiff } from '../review/changed-files';
import { blobOf, type Contents } from '../review/content';
import { DOUBTS } from '../review/notes';
import type { TurnChange } from '../store/turn-store';

/**
 * Puts the files in doubt that gain lines which no turn wrote. `ofTurns` is what the worktree's turns did, and
 * `starts` has the `before` of the files whose review does not begin where the apply did.
 */
export async function markHandEdits(
  applied: readonly TurnChange[],
  starts: readonly TurnChange[],
  ofTurns: readonly FileDiff[],
  contents: Contents,
): Promise<TurnChange[]> {
  const certain = Map.groupBy(
    ofTurns.filter(({ doubt }) => !doubt),
    ({ path }) => path,
  );
  const startOf = new Map(starts.map((change) => [change.path, change]));
  const edited = new Set<string>();
  for (const file of toFileDiffs(applied)) {
    const { before } = startOf.get(file.path) ?? file;
    const steps = pathsOfFile(file).flatMap((path) => certain.get(path) ?? []);
    if (
      steps.some(
        (step) => blobOf(step.before) === blobOf(before) && blobOf(step.after) === blobOf(file.after),
      )
    )
      continue;
    const lines = newLines(await contents.load(before), await contents.load(file.after));
    if ((await unexplained(lines, steps, contents)).size > 0) edited.add(file.path);
  }
  return applied.map((change) => (edited.has(change.path) ? { ...change, doubt: DOUBTS.worktree } : change));
}
