import Sqlite from 'better-sqlite3';
import { statSync, truncateSync } from 'node:fs';
import { explained, isStorageError } from './storage-error';

const WAIT_MS = 5000;
const TRY_MS = 100;

/**
 * Every process with the databases open has a shared lock; moving them needs the exclusive one. It is SQLite's lock
 * on an empty file, so it works on every platform, survives damage to the databases, and ends with its process.
 */
export class FolderLock {
  private readonly file: Sqlite.Database;

  constructor(private readonly path: string) {
    if (statSync(path, { throwIfNoEntry: false })?.size) truncateSync(path);
    this.file = this.attempt(() => new Sqlite(path));
  }

  share(): void {
    this.attempt(() =>
      this.file.exec(`PRAGMA busy_timeout = ${WAIT_MS}; BEGIN; SELECT 1 FROM sqlite_schema`),
    );
  }

  /** Releases the shared lock, then runs `work` if it gets the exclusive lock. Returns whether `work` ran. */
  tryAlone(work: () => void): boolean {
    this.file.exec(`ROLLBACK; PRAGMA busy_timeout = ${TRY_MS}`);
    try {
      this.attempt(() => this.file.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE'));
    } catch (error) {
      if (isStorageError(error, 'locked')) return false;
      throw error;
    }
    try {
      work();
      return true;
    } finally {
      this.file.exec('ROLLBACK');
    }
  }

  dispose(): void {
    this.file.close();
  }

  private attempt<T>(call: () => T): T {
    try {
      return call();
    } catch (error) {
      throw explained(error, this.path);
    }
  }
}
