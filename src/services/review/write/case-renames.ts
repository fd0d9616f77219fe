// A folder gets another letter case in two steps, because some disks do nothing for a rename that changes only that.
import { readdirSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { renamePath, retryWhileLocked } from '../../platform/files/file-locks';
import { lstatIfExists } from '../../platform/files/if-exists';
import { joinRelative } from '../../platform/files/paths';
import type { SnapshotChange } from '../../snapshots';
import type { FolderView } from '../files/folder-view';

/** The folder's name between the two steps of the write `id`. */
export function interimPath(folder: string, id: string): string {
  return `${folder}.wheelhouse-${id}`;
}

/** For a write that stopped between the two steps. The folder's name may have been taken again since. */
export async function finishCaseRenames(
  view: FolderView,
  changes: readonly SnapshotChange[],
  id: string,
): Promise<void> {
  for (const { path, before, after } of changes) {
    const interim = interimPath(path, id);
    if ((before?.kind !== 'folder' && after?.kind !== 'folder') || !(await view.stat(interim))) continue;
    const target = joinRelative(view.root, path);
    if (lstatIfExists(target)?.isDirectory() === false)
      throw new Error(`The folder ${interim} needs its name back. Rename the file ${path}, and try again.`);
    await moveInto(joinRelative(view.root, interim), target);
  }
}

/** Merges folders, and overwrites nothing: a file whose name is taken stays where it is. */
async function moveInto(source: string, target: string): Promise<void> {
  const taken = lstatIfExists(target);
  if (!taken) return renamePath(source, target);
  if (!taken.isDirectory() || !lstatIfExists(source)?.isDirectory()) return;
  for (const name of readdirSync(source)) await moveInto(join(source, name), join(target, name));
  if (readdirSync(source).length === 0) await retryWhileLocked(source, () => rmdirSync(source));
}
