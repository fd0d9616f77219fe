import Sqlite from 'better-sqlite3';
import { statSync, truncateSync } from 'node:fs';
import { isStorageError, toStorageError } from './storage-error';

const SHARED_WAIT_MS = 5000;
const EXCLUSIVE_WAIT_MS = 100;

/**
 * Every process with the databases open has a shared lock; moving them needs the exclusive one. It is SQLite's lock
 * on an empty file, so it works on every platform, survives damage to the databases, and ends with its process.
 */
export class DataFolderLock {
  private readonly file: Sqlite.Database;

  constructor(private readonly path: string) {
    if (statSync(path, { throwIfNoEntry: false })?.size) truncateSync(path);
    this.file = this.withStorageErrors(() => new Sqlite(path));
  }

  acquireShared(): void {
    this.withStorageErrors(() =>
      this.file.exec(`PRAGMA busy_timeout = ${SHARED_WAIT_MS}; BEGIN; SELECT 1 FROM sqlite_schema`),
    );
  }

  /** Releases the shared lock, then runs `work` if it gets the exclusive lock. Returns whether `work` ran. */
  tryRunExclusive(work: () => void): boolean {
    this.file.exec(`ROLLBACK; PRAGMA busy_timeout = ${EXCLUSIVE_WAIT_MS}`);
    try {
      this.withStorageErrors(() => this.file.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE'));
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

  private withStorageErrors<T>(call: () => T): T {
    try {
      return call();
    } catch (error) {
      throw toStorageError(error, this.path);
    }
  }
}
