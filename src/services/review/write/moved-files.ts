import type { SnapshotChange } from '../../snapshots';
import { markRenames } from '../changes/mark-renames';
import { blobId, type ContentStore } from '../files/content';
import type { WriteRequest } from './plan-changes';

/** What a transaction was asked for, and what it wrote. Paths are relative to `folder`. */
export interface CompletedWrite {
  readonly folder: string;
  readonly requests: readonly WriteRequest[];
  readonly changes: readonly SnapshotChange[];
}

export async function findMovedFiles(
  { requests, changes }: CompletedWrite,
  contents: ContentStore,
): Promise<Map<string, string>> {
  // An undo of several turns may move one file several times.
  const origins = new Map<string, string>();
  for (const { path, movedFrom } of requests) {
    if (!movedFrom) continue;
    origins.set(path, origins.get(movedFrom) ?? movedFrom);
    origins.delete(movedFrom);
  }
  // In a redo, a file that was renamed and edited appears only as a deletion and an addition.
  for (const { path, from } of await markRenames(changes, contents))
    if (from && !origins.has(path)) origins.set(path, from);

  const after = new Map(changes.map((change) => [change.path, blobId(change.after)]));
  const moves = [...origins].filter(([path, from]) => after.get(path) && after.has(from) && !after.get(from));
  return new Map(moves.map(([path, from]) => [from, path]));
}
