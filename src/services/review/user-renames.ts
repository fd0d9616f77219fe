import { join } from 'node:path';
import { byPath, isInside, joinRelative, pathWithin } from '../paths';
import type { TurnChange, TurnRecord, TurnStore } from '../store/turn-store';
import type { UndoStore } from '../store/undo-store';
import { pathOf } from '../store/unreviewed-store';
import { toFileDiffs } from './changed-files';
import { sameEntry, type Contents } from './content';
import type { ReviewRecords } from './review-records';
import { summarize } from './turn-summary';

/** Takes the review, the cards and the receipts along when the user renames a file or a folder. */
export class UserRenames {
  constructor(
    private readonly records: ReviewRecords,
    private readonly turns: TurnStore,
    private readonly undos: UndoStore,
    private readonly contents: Contents,
  ) {}

  /** Both paths are absolute. */
  async follow(from: string, to: string): Promise<void> {
    const rename = new Rename(from, to);
    const turnIds = new Set<string>();
    for (const turn of this.turns.around(from))
      if (await this.followTurn(turn, rename)) turnIds.add(turn.turnId);
    this.records.store.atomically(() => {
      for (const turnId of this.followRecords(rename)) turnIds.add(turnId);
      this.followReceipts(rename);
    });
    this.records.announce(turnIds);
  }

  /** Returns whether it was concerned. */
  private async followTurn(turn: TurnRecord, rename: Rename): Promise<boolean> {
    const { turnId, folder } = turn;
    const { store } = this.records;
    const moves = rename.movesOf(folder, turn.changes);
    if (moves.size === 0) return false;
    const moved = { ...turn, changes: afterMoves(turn.changes, moves) };
    const summary = await summarize(moved, toFileDiffs(moved.changes), this.contents);
    store.atomically(() => {
      this.turns.save(moved, summary);
      for (const [old, change] of moves) {
        const row = store.reviewsOf(joinRelative(folder, old.path)).find((each) => each.turnId === turnId);
        store.setReview(joinRelative(folder, old.path), turnId, undefined);
        const source = change?.from ? row?.change.source : undefined;
        if (row && change)
          store.putReview(joinRelative(folder, change.path), { ...row, change: { ...change, source } });
      }
    });
    return true;
  }

  /** Returns the turns whose part in a file is no longer at its path: those that were applied from a worktree. */
  private followRecords(rename: Rename): string[] {
    const { store } = this.records;
    const turnIds: string[] = [];
    for (const [folder, records] of Map.groupBy(store.all(), (record) => record.folder))
      for (const [old, record] of rename.movesOf(folder, records)) {
        store.delete(pathOf(old));
        if (record) store.put(record);
        if (record && record.path !== old.path) turnIds.push(...store.closeReviews(pathOf(old), 'absent'));
      }
    return turnIds;
  }

  private followReceipts(rename: Rename): void {
    for (const { id, folder, changes, unsaved = [], unreviewed = [] } of this.undos.receipts()) {
      const moved = (list: readonly TurnChange[]): TurnChange[] =>
        afterMoves(list, rename.movesOf(folder, list));
      if (rename.movesOf(folder, changes).size > 0)
        this.undos.amendReceipt(id, {
          changes: moved(changes),
          unsaved: moved(unsaved),
          unreviewed: moved(unreviewed),
        });
    }
  }
}

/** What becomes of each change that a rename concerns. Those that go come first. */
type Moves<T> = ReadonlyMap<T, T | undefined>;

function afterMoves<T extends TurnChange>(changes: readonly T[], moves: Moves<T>): T[] {
  return changes.flatMap((change) => (moves.has(change) ? (moves.get(change) ?? []) : change)).sort(byPath);
}

class Rename {
  constructor(
    private readonly from: string,
    private readonly to: string,
  ) {}

  /** None if two changes would get one path and cannot be joined. */
  movesOf<T extends TurnChange>(folder: string, changes: readonly T[]): Moves<T> {
    const atPath = new Map(changes.map((change) => [change.path, change]));
    const [joined, moves] = [new Map<T, undefined>(), new Map<T, T | undefined>()];
    for (const change of changes) {
      const path = this.pathAfter(folder, change.path, change.after !== undefined);
      const from = change.from && this.pathAfter(folder, change.from, false);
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

  /** A deleted file goes along with its folder, but not with a later file of its name. One that leaves `folder` stays. */
  private pathAfter(folder: string, path: string, exists: boolean): string {
    const absolute = joinRelative(folder, path);
    const isMoved =
      absolute === this.from ? exists : absolute.startsWith(this.from) && isInside(this.from, absolute);
    return (isMoved && pathWithin(folder, join(this.to, absolute.slice(this.from.length)))) || path;
  }
}
