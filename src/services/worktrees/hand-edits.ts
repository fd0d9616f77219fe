// An apply takes all of a worktree's work, also what the user wrote there. Undo must ask before it removes that.
import { pathsOfFile, toFileDiffs, type FileDiff } from '../review/changed-files';
import { blobOf, linesOf, type Contents } from '../review/content';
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
    const unexplained = await addedBy({ ...file, before }, contents);
    for (const step of steps) for (const line of await addedBy(step, contents)) unexplained.delete(line);
    if (unexplained.size > 0) edited.add(file.path);
  }
  return applied.map((change) => (edited.has(change.path) ? { ...change, doubt: DOUBTS.worktree } : change));
}

/** Its new lines, without their endings, which a checkout may convert. A file that is not text counts as one line. */
async function addedBy({ before, after }: TurnChange, contents: Contents): Promise<Set<string>> {
  const read = async (entry: TurnChange['before']): Promise<Set<string>> => {
    const lines = linesOf(await contents.load(entry))?.map((line) => line.trimEnd()) ?? [blobOf(entry) ?? ''];
    return new Set(lines.filter(Boolean));
  };
  const [old, lines] = [await read(before), await read(after)];
  return new Set([...lines].filter((line) => !old.has(line)));
}
