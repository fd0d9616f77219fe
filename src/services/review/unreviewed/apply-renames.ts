import { join } from 'node:path';
import { lstatIfExists } from '../../platform/files/if-exists';
import { byPath, isInside, joinRelative, pathWithin } from '../../platform/files/paths';
import { blobId, sameEntry } from '../files/content';
import type { RenameRecord } from '../store/rename-store';
import type { TurnChange } from '../store/turn-store';
import type { UndoRecord } from '../store/undo-store';
import type { WriteRequest } from '../write/plan-changes';

/** Maps each change that a rename affects to its replacement, or to undefined. Merged-away changes come first. */
export type ChangeMoves<T> = ReadonlyMap<T, T | undefined>;

export type WrittenChanges = Pick<UndoRecord, 'changes' | 'unsaved' | 'unreviewed'>;

/** Empty if two changes would get the same path and cannot be merged. */
export function movesForRename<T extends TurnChange>(
  rename: RenameRecord,
  folder: string,
  changes: readonly T[],
): ChangeMoves<T> {
  if (!isInside(folder, rename.from)) return new Map();
  const atPath = new Map(changes.map((change) => [change.path, change]));
  const [merged, moves] = [new Map<T, undefined>(), new Map<T, T | undefined>()];
  for (const change of changes) {
    const path = renamedPath(rename, folder, change.path, change.after !== undefined);
    const from = change.from && renamedPath(rename, folder, change.from, false);
    if (path === change.path && from === change.from) continue;
    const other = path === change.path ? undefined : atPath.get(path);
    if (!other) {
      moves.set(change, { ...change, path, from });
      continue;
    }
    // An added file takes the place of a deleted one, as when a rename of Codex's is reversed by hand.
    if (other.after || change.before) return new Map();
    const whole = { ...change, path, from: undefined, before: other.before };
    merged.set(other, undefined);
    moves.set(change, sameEntry(whole.before, whole.after) ? undefined : whole);
  }
  return new Map([...merged, ...moves]);
}

export function applyMoves<T extends TurnChange>(changes: readonly T[], moves: ChangeMoves<T>): readonly T[] {
  if (moves.size === 0) return changes;
  return changes.flatMap((change) => (moves.has(change) ? (moves.get(change) ?? []) : change)).sort(byPath);
}

export function applyRenames(
  renames: readonly RenameRecord[],
  folder: string,
  changes: readonly TurnChange[],
): readonly TurnChange[] {
  return renames.reduce((moved, rename) => applyMoves(moved, movesForRename(rename, folder, moved)), changes);
}

export function applyRenamesToWrite(
  renames: readonly RenameRecord[],
  folder: string,
  { changes, unsaved = [], unreviewed = [] }: WrittenChanges,
): WrittenChanges {
  return {
    changes: applyRenames(renames, folder, changes),
    unsaved: applyRenames(renames, folder, unsaved),
    unreviewed: applyRenames(renames, folder, unreviewed),
  };
}

/** Sets `movedOutTo` on the requests whose file the user has moved out of the folder. */
export function markMovedOut(
  renames: readonly RenameRecord[],
  folder: string,
  requests: readonly WriteRequest[],
): readonly WriteRequest[] {
  const out = renames.filter(({ from, to }) => isInside(folder, from) && !isInside(folder, to));
  if (out.length === 0) return requests;
  return requests.map((request) => {
    const absolute = joinRelative(folder, request.path);
    const move = blobId(request.before) && out.findLast(({ from }) => isInside(from, absolute));
    const movedOutTo = move && join(move.to, absolute.slice(move.from.length));
    return movedOutTo && lstatIfExists(movedOutTo) ? { ...request, movedOutTo } : request;
  });
}

/** A deleted file follows its folder, but not a later file of the same name. A move out of `folder` is ignored. */
function renamedPath({ from, to }: RenameRecord, folder: string, path: string, exists: boolean): string {
  const absolute = joinRelative(folder, path);
  const isMoved = absolute === from ? exists : absolute.startsWith(from) && isInside(from, absolute);
  return (isMoved && pathWithin(folder, join(to, absolute.slice(from.length)))) || path;
}
