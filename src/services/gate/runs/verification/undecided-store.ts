import type { Database } from '../../../platform/database/database';
import { isInside } from '../../../platform/files/paths';
import type { FrozenFile, TestStatuses } from '../../guard/baseline';

/** A change to a protected file, or the tests that a check has lost. */
export interface UndecidedChange {
  /** The real path of the file or, for a check's lost tests, of the run's folder. */
  readonly path: string;
  /** Empty for a file. */
  readonly checkId: string;
  /** The run whose agent made the change. */
  readonly runId: string;
  /** The file's path in that run's folder, or the check's id. */
  readonly subject: string;
  readonly summary: string;
  /** Absent for a file that is new. */
  readonly before?: FrozenFile;
  /** The new content's id and the repository's first commit, which identify the change in another checkout. */
  readonly after?: string;
  readonly repository?: string;
  /** When the change was undone. The record is kept, since the change may come back, as from a stash. */
  readonly undoneAt?: number;
  readonly tests?: TestStatuses;
}

/** Stores agents' unaccepted changes to tests. They outlive their runs, and all Codex homes share them. */
export class UndecidedStore {
  constructor(private readonly database: Database) {}

  all(): UndecidedChange[] {
    const sql = 'SELECT body FROM undecided_changes ORDER BY path, check_id';
    return this.database.selectJson<UndecidedChange>(sql);
  }

  within(folder: string): UndecidedChange[] {
    return this.all().filter(({ path }) => isInside(folder, path));
  }

  find({ path, checkId }: UndecidedChange): UndecidedChange | undefined {
    return this.all().find((change) => change.path === path && change.checkId === checkId);
  }

  replace(change: UndecidedChange): void {
    const sql = 'INSERT OR REPLACE INTO undecided_changes (path, check_id, body) VALUES (?, ?, ?)';
    this.database.prepare(sql).run(change.path, change.checkId, JSON.stringify(change));
  }

  remove({ path, checkId }: UndecidedChange): void {
    this.database.prepare('DELETE FROM undecided_changes WHERE path = ? AND check_id = ?').run(path, checkId);
  }
}
