import { join } from 'node:path';
import { isInside, joinRelative, pathWithin } from '../paths';
import type { Change } from '../snapshots/types';
import type { TurnStore } from '../store/turn-store';
import type { UndoStore } from '../store/undo-store';
import { pathOf } from '../store/unreviewed-store';
import type { ReviewRecords } from './review-records';

type Named = { readonly path: string; readonly from?: string };

/** Takes the review, the cards and the receipts along when the user renames a file or a folder. */
export class UserRenames {
  constructor(
    private readonly records: ReviewRecords,
    private readonly turns: TurnStore,
    private readonly undos: UndoStore,
  ) {}

  /** Both paths are absolute. */
  follow(from: string, to: string): void {
    const rename = new Rename(from, to);
    const turnIds = new Set<string>();
    this.records.store.atomically(() => {
      this.followRecords(rename);
      for (const turn of this.turns.around(from)) {
        const { turnId, folder } = turn;
        const changes = rename.all(folder, turn.changes);
        const card = changes && this.turns.card(turnId);
        if (!changes || !card) continue;
        const files = card.files.map((file) => rename.one(folder, file));
        this.turns.save({ ...turn, changes }, { files, fileCount: card.fileCount, notes: card.notes });
        this.followReviews(turnId, folder, rename);
        turnIds.add(turnId);
      }
      for (const { id, folder, unsaved = [], unreviewed = [], ...receipt } of this.undos.receipts()) {
        const changes = rename.all(folder, receipt.changes);
        const each = <T extends Change>(list: readonly T[]): T[] =>
          list.map((one) => rename.one(folder, one));
        if (changes)
          this.undos.amendReceipt(id, { changes, unsaved: each(unsaved), unreviewed: each(unreviewed) });
      }
    });
    this.records.announce(turnIds);
  }

  private followRecords(rename: Rename): void {
    const { store } = this.records;
    for (const [folder, records] of Map.groupBy(store.all(), (record) => record.folder)) {
      const moved = rename.all(folder, records);
      if (!moved) continue;
      for (const record of records) store.delete(pathOf(record));
      for (const record of moved) store.put(record);
    }
  }

  private followReviews(turnId: string, folder: string, rename: Rename): void {
    const { store } = this.records;
    for (const path of store.statesOf(turnId, folder).keys()) {
      const [old, moved] = [joinRelative(folder, path), rename.one(folder, { path }).path];
      const row = moved === path ? undefined : store.reviewsOf(old).find((each) => each.turnId === turnId);
      if (!row) continue;
      store.setReview(old, turnId, undefined);
      store.putReview(joinRelative(folder, moved), { ...row, change: { ...row.change, path: moved } });
    }
  }
}

class Rename {
  constructor(
    private readonly from: string,
    private readonly to: string,
  ) {}

  /** Nothing if none of them is concerned, or two would get one path, as when a rename of Codex's is reversed by hand. */
  all<T extends Named>(folder: string, items: readonly T[]): T[] | undefined {
    const moved = items.map((item) => this.one(folder, item));
    const isConcerned = moved.some((item, index) => item !== items[index]);
    return isConcerned && new Set(moved.map(({ path }) => path)).size === items.length ? moved : undefined;
  }

  /** One that leaves its folder stays as it is. */
  one<T extends Named>(folder: string, item: T): T {
    const [path, from] = [this.pathAfter(folder, item.path), item.from && this.pathAfter(folder, item.from)];
    return path === item.path && from === item.from ? item : { ...item, path, from };
  }

  private pathAfter(folder: string, path: string): string {
    const absolute = joinRelative(folder, path);
    if (!absolute.startsWith(this.from) || !isInside(this.from, absolute)) return path;
    return pathWithin(folder, join(this.to, absolute.slice(this.from.length))) ?? path;
  }
}
