import type { FileReview } from '../../../shared/review';
import type { Database } from '../../platform/database/database';
import { joinRelative } from '../../platform/files/paths';
import type { SnapshotChange, SnapshotEntry } from '../../snapshots';
import type { TurnChange } from './turn-store';

/** Codex's edits to one path that nobody has kept or undone: exactly the difference from `before` to `after`. */
export interface UnreviewedRecord extends Omit<TurnChange, 'unrestorable'> {
  readonly folder: string;
  /** The conversation that last edited the file. `at` is when, in epoch milliseconds. */
  readonly conversationId: string;
  readonly at: number;
  /** The repository's HEAD when last checked. Edits that later commits include count as kept. */
  readonly head?: string;
  /** Since when the file has had none of the edits, as during a stash. They are listed again if they come back. */
  readonly absentSince?: number;
  /** The snapshot store was full, so the content of both sides is gone. */
  readonly expired?: boolean;
}

/** The review state of one turn's change to one file. */
export interface FileReviewRow {
  readonly turnId: string;
  readonly state: FileReview;
  /** `source` is what a renamed file held at its old path. */
  readonly change: SnapshotChange & { readonly source?: SnapshotEntry };
}

/** Paths are absolute. */
export class UnreviewedStore {
  constructor(private readonly database: Database) {}

  atomically(work: () => void): void {
    this.database.atomically(work);
  }

  all(): UnreviewedRecord[] {
    return this.database.selectJson('SELECT body FROM unreviewed ORDER BY path');
  }

  get(path: string): UnreviewedRecord | undefined {
    return this.database.selectJson<UnreviewedRecord>('SELECT body FROM unreviewed WHERE path = ?', path)[0];
  }

  put(record: UnreviewedRecord): void {
    const sql = 'INSERT OR REPLACE INTO unreviewed (path, body) VALUES (?, ?)';
    this.database.prepare(sql).run(recordPath(record), JSON.stringify(record));
  }

  delete(path: string): void {
    this.database.prepare('DELETE FROM unreviewed WHERE path = ?').run(path);
  }

  deleteAbsent(since: number): void {
    this.database.prepare("DELETE FROM unreviewed WHERE body ->> 'absentSince' < ?").run(since);
  }

  /** In a transaction: replaces or removes a record, unless another window has changed it since it was read. */
  replace(read: UnreviewedRecord, next: UnreviewedRecord | undefined): boolean {
    const remove = this.database.prepare('DELETE FROM unreviewed WHERE path = ? AND body = ?');
    const isCurrent = remove.run(recordPath(read), JSON.stringify(read)).changes > 0;
    if (isCurrent && next) this.put(next);
    return isCurrent;
  }

  fileReviews(path: string): FileReviewRow[] {
    const sql = 'SELECT turn_id AS turnId, state, change FROM file_reviews WHERE path = ?';
    type Row = Omit<FileReviewRow, 'change'> & { change: string };
    const rows = this.database.prepare<[string], Row>(sql).all(path);
    return rows.map((row) => ({ ...row, change: JSON.parse(row.change) as SnapshotChange }));
  }

  /** Keyed by path relative to `folder`, which is the turn's own or one that its work was applied to. */
  reviewStates(turnId: string, folder: string): Map<string, FileReview> {
    const sql = "SELECT path, change ->> 'path', state FROM file_reviews WHERE turn_id = ?";
    const rows = this.database.prepare<[string], [string, string, FileReview]>(sql).raw().all(turnId);
    const inFolder = rows.filter(([absolute, path]) => absolute === joinRelative(folder, path));
    return new Map(inFolder.map(([, path, state]) => [path, state]));
  }

  /** The turns that changed this file or folder. The match is by prefix, so it may include a few others. */
  turnsUnder(path: string): string[] {
    const sql = 'SELECT DISTINCT turn_id FROM file_reviews WHERE instr(path, ?) = 1';
    return this.database.prepare<[string], string>(sql).pluck().all(path);
  }

  putReview(path: string, { turnId, state, change }: FileReviewRow): void {
    const sql = 'INSERT OR REPLACE INTO file_reviews (path, turn_id, state, change) VALUES (?, ?, ?, ?)';
    this.database.prepare(sql).run(path, turnId, state, JSON.stringify(change));
  }

  /** The files whose unreviewed edits are not exactly one turn's change, as after a hunk was kept or undone. */
  mixedPaths(): Set<string> {
    const sql = `
      SELECT path FROM file_reviews JOIN unreviewed USING (path) WHERE state IN ('unreviewed', 'absent') AND (
        change ->> '$.before.blob' IS NOT body ->> '$.before.blob' OR change ->> '$.after.blob' IS NOT body ->> '$.after.blob'
      )`;
    return new Set(this.database.prepare<[], string>(sql).pluck().all());
  }

  /** Sets the state for each turn whose change to the file awaits review, and returns those turns. */
  closeReviews(path: string, state: FileReview): string[] {
    const sql =
      "UPDATE file_reviews SET state = ? WHERE path = ? AND state IN ('unreviewed', 'absent') RETURNING turn_id";
    return this.database.prepare<[string, string], string>(sql).pluck().all(state, path);
  }

  /** An undefined state deletes the row, so the turn's card shows no review state for the file. */
  setReview(path: string, turnId: string, state: FileReview | undefined): void {
    const where = 'WHERE path = ? AND turn_id = ?';
    if (state) this.database.prepare(`UPDATE file_reviews SET state = ? ${where}`).run(state, path, turnId);
    else this.database.prepare(`DELETE FROM file_reviews ${where}`).run(path, turnId);
  }
}

export function recordPath({ folder, path }: Pick<UnreviewedRecord, 'folder' | 'path'>): string {
  return joinRelative(folder, path);
}
