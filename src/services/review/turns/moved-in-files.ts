// After `mv build/notes.txt .`, or a rename of the folder whose rules ignored it, a file looks added. No snapshot
// covers its old location, so undoing the addition would delete the only copy.
import { join } from 'node:path';
import { lstatIfExists } from '../../platform/files/if-exists';
import { ancestorPaths, byPath } from '../../platform/files/paths';
import { yieldIfDue } from '../../platform/files/yield-if-due';
import { blobId } from '../files/content';
import type { TurnChange } from '../store/turn-store';
import { isSurelyBefore, isSurelySince } from './file-times';

/** `older`: its content is older than the command, but nothing shows a move. `undated`: it may as well be new. */
export type FileOrigin = 'moved' | 'older' | 'undated';

/** By path, the added files that are not known to have been created after `since`. */
export async function findMovedInFiles(
  folder: string,
  changes: readonly TurnChange[],
  since: number,
): Promise<Map<string, FileOrigin>> {
  const known = new Set(changes.map(({ before }) => blobId(before)));
  const mayBeRenamed = hasUnmatchedDeletion(changes);

  const moved = new Set<string>();
  const found = new Map<string, FileOrigin>();
  // Sorted, so that a folder comes before what it holds.
  for (const { path, before, after } of changes.toSorted(byPath)) {
    const blob = blobId(after);
    if (before || !after || (blob && known.has(blob))) continue;
    await yieldIfDue();
    const stats = lstatIfExists(join(folder, path));
    if (!stats || isSurelySince(stats.birthtimeMs, since)) continue;
    const wasBornEarlier = stats.birthtimeMs > 0 && isSurelyBefore(stats.birthtimeMs, since);
    // A move changes the ctime of what was moved, but not of what is in it.
    const isTouched =
      isSurelySince(stats.ctimeMs, since) || ancestorPaths(path).some((parent) => moved.has(parent));
    if (wasBornEarlier && isTouched) moved.add(path);
    if (!blob || stats.nlink > 1) continue;
    const wasEdited = !isSurelyBefore(stats.mtimeMs, since);
    if (!moved.has(path)) found.set(path, wasBornEarlier || !wasEdited ? 'older' : 'undated');
    else if (!(wasEdited && mayBeRenamed)) found.set(path, 'moved');
  }
  return found;
}

/** Whether a deleted file's content matches no added file. It may then have been renamed and edited. */
function hasUnmatchedDeletion(changes: readonly TurnChange[]): boolean {
  const added = new Set(changes.filter(({ before }) => !before).map(({ after }) => blobId(after)));
  return changes.some(
    ({ before, after }) => before?.kind === 'file' && after?.kind !== 'file' && !added.has(before.blob),
  );
}
