import type { Change } from '../snapshots/types';
import { blobOf, type Contents } from './content';
import type { Wish } from './plan';
import { markRenames } from './renames';

/** What a transaction was asked for, and what it wrote. Paths are relative to `folder`. */
export interface Written {
  readonly folder: string;
  readonly wishes: readonly Wish[];
  readonly changes: readonly Change[];
}

export async function movedFiles(
  { wishes, changes }: Written,
  contents: Contents,
): Promise<Map<string, string>> {
  // An undo of several turns may move one file several times.
  const origins = new Map<string, string>();
  for (const { path, movedFrom } of wishes) {
    if (!movedFrom) continue;
    origins.set(path, origins.get(movedFrom) ?? movedFrom);
    origins.delete(movedFrom);
  }
  // In a redo, a file that was renamed and edited appears only as a deletion and an addition.
  for (const { path, from } of await markRenames(changes, contents))
    if (from && !origins.has(path)) origins.set(path, from);

  const after = new Map(changes.map((change) => [change.path, blobOf(change.after)]));
  const moves = [...origins].filter(([path, from]) => after.get(path) && after.has(from) && !after.get(from));
  return new Map(moves.map(([path, from]) => [from, path]));
}
