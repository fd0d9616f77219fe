// An apply includes the user's own edits in the worktree. Undo must ask before it reverts those.
import { pathsOfFile, toFileDiffs, type FileDiff } from '../review/changed-files';
import { blobOf, type Contents } from '../review/content';
import { addTo, isExplained, loadBalance, type Balance } from '../review/line-balance';
import { DOUBTS } from '../review/notes';
import type { TurnChange } from '../review/turn-store';

/**
 * Adds a doubt to the files whose changes no turn accounts for. `turnDiffs` is what the worktree's turns changed.
 * `starts` overrides `before` for the files whose review starts from other content than the apply did.
 */
export async function markHandEdits(
  applied: readonly TurnChange[],
  starts: readonly TurnChange[],
  ofTurns: readonly FileDiff[],
  contents: Contents,
): Promise<TurnChange[]> {
  const startOf = new Map(starts.map((change) => [change.path, change]));
  const files = toFileDiffs(applied).map((file) => ({
    ...file,
    before: (startOf.get(file.path) ?? file).before,
  }));
  const nameOf = sharedNames([...files, ...ofTurns]);
  const certain = Map.groupBy(
    ofTurns.filter(({ doubt }) => !doubt),
    nameOf,
  );
  const edited = new Set<string>();
  for (const [name, group] of Map.groupBy(files, nameOf)) {
    const steps = certain.get(name) ?? [];
    if (group.every((file) => steps.some((step) => isSame(step, file)))) continue;
    const total: Balance = new Map();
    for (const file of group) await balanceWithNames(file, contents, total);
    // A manual merge may also drop lines of the main checkout. Ignore those: an undo only restores them.
    if (group.some(({ path }) => startOf.has(path)))
      for (const [line, count] of total) if (count < 0) total.delete(line);
    if (!isExplained(total, await Promise.all(steps.map((step) => balanceWithNames(step, contents)))))
      for (const { path } of group) edited.add(path);
  }
  return applied.map((change) => (edited.has(change.path) ? { ...change, doubt: DOUBTS.worktree } : change));
}

/** Returns a function that gives the same key to all paths that renames connect. */
function sharedNames(files: readonly FileDiff[]): (file: FileDiff) => string {
  const next = new Map<string, string>();
  const lastOf = (path: string): string => {
    const later = next.get(path);
    return later === undefined ? path : lastOf(later);
  };
  for (const [from, to] of files.map((file) => pathsOfFile(file)))
    if (from && to && lastOf(from) !== lastOf(to)) next.set(lastOf(from), lastOf(to));
  return ({ path }) => lastOf(path);
}

function isSame(a: FileDiff, b: FileDiff): boolean {
  const keyOf = ({ from, path, before, after }: FileDiff): string =>
    JSON.stringify([from, path, blobOf(before), blobOf(after)]);
  return keyOf(a) === keyOf(b);
}

/** Counts a file's path like a line, so that a turn must account for a rename too. No text line has a NUL. */
async function balanceWithNames(file: FileDiff, contents: Contents, total?: Balance): Promise<Balance> {
  const balance = await loadBalance(file, contents, total);
  if (blobOf(file.before)) addTo(balance, [`\0${file.from ?? file.path}`], -1);
  if (blobOf(file.after)) addTo(balance, [`\0${file.path}`], 1);
  return balance;
}
