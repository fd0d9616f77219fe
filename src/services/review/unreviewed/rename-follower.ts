import { joinRelative } from '../../platform/files/paths';
import { toFileDiffs } from '../changes/file-diffs';
import { summarizeTurn } from '../changes/turn-summary';
import type { ContentStore } from '../files/content';
import type { RenameRecord, RenameStore } from '../store/rename-store';
import type { TurnChange, TurnRecord, TurnStore } from '../store/turn-store';
import type { UndoStore } from '../store/undo-store';
import { recordPath } from '../store/unreviewed-store';
import type { ApplyDestinations } from './apply-destinations';
import { applyMoves, applyRenamesToWrite, movesForRename, type ChangeMoves } from './apply-renames';
import type { ReviewRecords } from './review-records';

/** Updates the review, the cards and the undo records when the user renames a file or a folder. */
export class RenameFollower {
  constructor(
    private readonly store: RenameStore,
    private readonly records: ReviewRecords,
    private readonly turns: TurnStore,
    private readonly destinations: ApplyDestinations,
    private readonly undos: UndoStore,
    private readonly contents: ContentStore,
  ) {}

  async follow(rename: RenameRecord): Promise<void> {
    const turnIds = new Set<string>();
    for (const turn of this.turns.containing(rename.from))
      if (await this.followTurn(turn, rename)) turnIds.add(turn.turnId);
    this.records.store.atomically(() => {
      this.followAppliedTurns(rename);
      for (const turnId of this.followRecords(rename)) turnIds.add(turnId);
      this.followUndoRecords(rename);
      this.store.add(rename);
    });
    this.records.notify(turnIds);
  }

  /** Returns whether the rename affected the turn. */
  private async followTurn(turn: TurnRecord, rename: RenameRecord): Promise<boolean> {
    const moves = movesForRename(rename, turn.folder, turn.changes);
    if (moves.size === 0) return false;
    const moved = { ...turn, changes: applyMoves(turn.changes, moves) };
    const summary = await summarizeTurn(moved, toFileDiffs(moved.changes), this.contents);
    this.records.store.atomically(() => {
      this.turns.save(moved, summary);
      this.moveReviews(turn.turnId, turn.folder, moves);
    });
    return true;
  }

  /** Moves only the review rows: the cards of applied turns keep the paths that files have in the worktree. */
  private followAppliedTurns(rename: RenameRecord): void {
    for (const turn of this.records.store.turnsUnder(rename.from).flatMap((id) => this.turns.get(id) ?? [])) {
      const target = this.destinations.forTurn(turn);
      if (!target) continue;
      const moves = movesForRename(rename, target.folder, target.mapChanges(turn.changes));
      this.moveReviews(turn.turnId, target.folder, moves);
    }
  }

  private moveReviews(turnId: string, folder: string, moves: ChangeMoves<TurnChange>): void {
    const { store } = this.records;
    for (const [old, change] of moves) {
      const row = store.fileReviews(joinRelative(folder, old.path)).find((each) => each.turnId === turnId);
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
      for (const [old, record] of movesForRename(rename, folder, records)) {
        store.delete(recordPath(old));
        if (record) store.put(record);
        if (record && record.path !== old.path)
          turnIds.push(...store.closeReviews(recordPath(old), 'absent'));
      }
    return turnIds;
  }

  private followUndoRecords(rename: RenameRecord): void {
    for (const record of this.undos.records())
      if (movesForRename(rename, record.folder, record.changes).size > 0)
        this.undos.updateRecord(record.id, applyRenamesToWrite([rename], record.folder, record));
  }
}
