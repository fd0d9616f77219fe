import type { Database } from '../../../platform/database/database';
import { isInside } from '../../../platform/files/paths';

export interface UndecidedKey {
  /** The real path of the file or, for a check's lost tests, of the run's folder. */
  readonly path: string;
  /** Empty for a file. */
  readonly checkId: string;
}

/** Stores agents' unaccepted changes to tests. They outlive their runs, and all Codex homes share them. */
export class UndecidedStore<Change extends UndecidedKey> {
  constructor(private readonly database: Database) {}

  all(): Change[] {
    return this.database.selectJson<Change>('SELECT body FROM undecided_changes ORDER BY path, check_id');
  }

  within(folder: string): Change[] {
    return this.all().filter(({ path }) => isInside(folder, path));
  }

  find({ path, checkId }: UndecidedKey): Change | undefined {
    return this.all().find((change) => change.path === path && change.checkId === checkId);
  }

  replace(change: Change): void {
    const sql = 'INSERT OR REPLACE INTO undecided_changes (path, check_id, body) VALUES (?, ?, ?)';
    this.database.prepare(sql).run(change.path, change.checkId, JSON.stringify(change));
  }

  remove({ path, checkId }: UndecidedKey): void {
    this.database.prepare('DELETE FROM undecided_changes WHERE path = ? AND check_id = ?').run(path, checkId);
  }
}
