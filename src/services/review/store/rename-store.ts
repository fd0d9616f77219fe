import type { Database } from '../../platform/database/database';

const MAX_RENAMES = 10_000;

/** Both paths are absolute. */
export interface RenameRecord {
  readonly from: string;
  readonly to: string;
}

export class RenameStore {
  constructor(private readonly database: Database) {}

  add({ from, to }: RenameRecord): void {
    const sql = 'INSERT INTO user_renames (at, old_path, new_path) VALUES (?, ?, ?)';
    const { lastInsertRowid } = this.database.prepare(sql).run(Date.now(), from, to);
    this.database.prepare('DELETE FROM user_renames WHERE rowid <= ? - ?').run(lastInsertRowid, MAX_RENAMES);
  }

  /** Oldest first. `at` is in epoch milliseconds. */
  since(at: number): RenameRecord[] {
    const sql = 'SELECT old_path AS "from", new_path AS "to" FROM user_renames WHERE at >= ? ORDER BY rowid';
    return this.database.prepare<[number], RenameRecord>(sql).all(at);
  }
}
