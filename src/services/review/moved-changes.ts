import { join } from 'node:path';
import { byPath, isInside, joinRelative, pathWithin } from '../platform/files/paths';
import type { RenameRecord } from './rename-store';
import type { TurnChange } from './turn-store';
import type { Receipt } from './undo-store';
import { blobOf, sameEntry } from './content';
import { statOrNothing } from './disk';
import type { Wish } from './plan';

/** Maps each change that a rename affects to its replacement, or to undefined. Merged-away changes come first. */
export type Moves<T> = ReadonlyMap<T, T | undefined>;

export type WrittenChanges = Pick<Receipt, 'changes' | 'unsaved' | 'unreviewed'>;

/** Empty if two changes would get the same path and cannot be merged. */
export function movesOf<T extends TurnChange>(
  rename: RenameRecord,
  folder: string,
  changes: readonly T[],
): Moves<T> {
  if (!isInside(folder, rename.from)) return new Map();
  const atPath = new Map(changes.map((change) => [change.path, change]));
  const [joined, moves] = [new Map<T, undefined>(), new Map<T, T | undefined>()];
  for (const change of changes) {
    const path = pathAfter(rename, folder, change.path, change.after !== undefined);
    const from = change.from && pathAfter(rename, folder, change.from, false);
    if (path === change.path && from === change.from) continue;
    const other = path === change.path ? undefined : atPath.get(path);
    if (!other) {
      moves.set(change, { ...change, path, from });
      continue;
    }
    // An added file takes the place of a deleted one, as when a rename of Codex's is reversed by hand.
    if (other.after || change.before) return new Map();
    const whole = { ...change, path, from: undefined, before: other.before };
    joined.set(other, undefined);
    moves.set(change, sameEntry(whole.before, whole.after) ? undefined : whole);
  }
  return new Map([...joined, ...moves]);
}

export function afterMoves<T extends TurnChange>(changes: readonly T[], moves: Moves<T>): readonly T[] {
  if (moves.size === 0) return changes;
  return changes.flatMap((change) => (moves.has(change) ? (moves.get(change) ?? []) : change)).sort(byPath);
}

export function afterRenames(
  renames: readonly RenameRecord[],
  folder: string,
  changes: readonly TurnChange[],
): readonly TurnChange[] {
  return renames.reduce((moved, rename) => afterMoves(moved, movesOf(rename, folder, moved)), changes);
}

export function writtenAfterRenames(
  renames: readonly RenameRecord[],
  folder: string,
  { changes, unsaved = [], unreviewed = [] }: WrittenChanges,
): WrittenChanges {
  return {
    changes: afterRenames(renames, folder, changes),
    unsaved: afterRenames(renames, folder, unsaved),
    unreviewed: afterRenames(renames, folder, unreviewed),
  };
}

/** Sets `movedOutTo` on the requests whose file the user has moved out of the folder. */
export function withMovesOut(
  renames: readonly RenameRecord[],
  folder: string,
  wishes: readonly Wish[],
): readonly Wish[] {
  const out = renames.filter(({ from, to }) => isInside(folder, from) && !isInside(folder, to));
  if (out.length === 0) return wishes;
  return wishes.map((wish) => {
    const absolute = joinRelative(folder, wish.path);
    const move = blobOf(wish.before) && out.findLast(({ from }) => isInside(from, absolute));
    const movedOutTo = move && join(move.to, absolute.slice(move.from.length));
    return movedOutTo && statOrNothing(movedOutTo) ? { ...wish, movedOutTo } : wish;
  });
}

/** A deleted file follows its folder, but not a later file of the same name. A move out of `folder` is ignored. */
function pathAfter({ from, to }: RenameRecord, folder: string, path: string, exists: boolean): string {
  const absolute = joinRelative(folder, path);
  const isMoved = absolute === from ? exists : absolute.startsWith(from) && isInside(from, absolute);
  return (isMoved && pathWithin(folder, join(to, absolute.slice(from.length)))) || path;
}
