import { joinRelative } from '../platform/files/paths';
import type { RenameRecord, RenameStore } from './rename-store';
import type { TurnChange, TurnRecord, TurnStore } from './turn-store';
import type { UndoStore } from './undo-store';
import { pathOf } from './unreviewed-store';
import { toFileDiffs } from './changed-files';
import type { Contents } from './content';
import type { Destinations } from './destinations';
import { afterMoves, movesOf, writtenAfterRenames, type Moves } from './moved-changes';
import type { ReviewRecords } from './review-records';
import { summarize } from './turn-summary';

/** Updates the review, the cards and the undo records when the user renames a file or a folder. */
export class UserRenames {
  constructor(
    private readonly store: RenameStore,
    private readonly records: ReviewRecords,
    private readonly turns: TurnStore,
    private readonly destinations: Destinations,
    private readonly undos: UndoStore,
    private readonly contents: Contents,
  ) {}

  async follow(rename: RenameRecord): Promise<void> {
    const turnIds = new Set<string>();
    for (const turn of this.turns.around(rename.from))
      if (await this.followTurn(turn, rename)) turnIds.add(turn.turnId);
    this.records.store.atomically(() => {
      this.followAppliedTurns(rename);
      for (const turnId of this.followRecords(rename)) turnIds.add(turnId);
      this.followReceipts(rename);
      this.store.add(rename);
    });
    this.records.announce(turnIds);
  }

  /** Returns whether the rename affected the turn. */
  private async followTurn(turn: TurnRecord, rename: RenameRecord): Promise<boolean> {
    const moves = movesOf(rename, turn.folder, turn.changes);
    if (moves.size === 0) return false;
    const moved = { ...turn, changes: afterMoves(turn.changes, moves) };
    const summary = await summarize(moved, toFileDiffs(moved.changes), this.contents);
    this.records.store.atomically(() => {
      this.turns.save(moved, summary);
      this.moveReviews(turn.turnId, turn.folder, moves);
    });
    return true;
  }

  /** Moves only the review rows: the cards of applied turns keep the paths that files have in the worktree. */
  private followAppliedTurns(rename: RenameRecord): void {
    for (const turn of this.records.store
      .turnsAround(rename.from)
      .flatMap((id) => this.turns.get(id) ?? [])) {
      const there = this.destinations.of(turn);
      if (there)
        this.moveReviews(
          turn.turnId,
          there.folder,
          movesOf(rename, there.folder, there.changesOf(turn.changes)),
        );
    }
  }

  private moveReviews(turnId: string, folder: string, moves: Moves<TurnChange>): void {
    const { store } = this.records;
    for (const [old, change] of moves) {
      const row = store.reviewsOf(joinRelative(folder, old.path)).find((each) => each.turnId === turnId);
      store.setReview(joinRelative(folder, old.path), turnId, undefined);
      const source = change?.from ? row?.change.source : undefined;
      if (row && change)
        store.putReview(joinRelative(folder, change.path), { ...row, change: { ...change, source } });
    }
  }

  /** Returns the turns whose review rows stayed at the old path, and are now marked `absent`. */
  private followRecords(rename: RenameRecord): string[] {
    const { store } = this.records;
    const turnIds: string[] = [];
    for (const [folder, records] of Map.groupBy(store.all(), (record) => record.folder))
      for (const [old, record] of movesOf(rename, folder, records)) {
        store.delete(pathOf(old));
        if (record) store.put(record);
        if (record && record.path !== old.path) turnIds.push(...store.closeReviews(pathOf(old), 'absent'));
      }
    return turnIds;
  }

  private followReceipts(rename: RenameRecord): void {
    for (const receipt of this.undos.receipts())
      if (movesOf(rename, receipt.folder, receipt.changes).size > 0)
        this.undos.amendReceipt(receipt.id, writtenAfterRenames([rename], receipt.folder, receipt));
  }
}
