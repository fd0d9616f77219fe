import Sqlite from 'better-sqlite3';
import { statSync } from 'node:fs';
import { requireKnownFormat } from './database';
import { isStorageError, toStorageError } from './storage-error';

/** One of the databases in the data folder. */
export interface DatabaseFile {
  readonly path: string;
  readonly migrations: readonly string[];
  /** Validates stored values, which SQLite's integrity check cannot do. */
  readonly hasValidContent?: (database: Sqlite.Database) => boolean;
}

/** Read-only. A `quick` check reads only the header and the schema. Throws if a newer version wrote the file. */
export function isDamaged(file: DatabaseFile, depth: 'quick' | 'full'): boolean {
  const { path, migrations, hasValidContent } = file;
  // SQLite would treat a database that was truncated to 0 bytes as a new one, and delete its write-ahead log.
  const hasWal = fileSize(`${path}-wal`) > 0;
  if (fileSize(path) === 0) return hasWal;
  let database: Sqlite.Database | undefined;
  try {
    database = new Sqlite(path, { readonly: true, timeout: 0 });
    requireKnownFormat(database, migrations.length);
    database.prepare('SELECT 1 FROM sqlite_schema').get();
    if (depth === 'quick') return false;
    const integrity = database.pragma('integrity_check(1)', { simple: true });
    return integrity !== 'ok' || hasValidContent?.(database) === false;
  } catch (error) {
    if (isStorageError(error, 'newer')) throw error;
    // Errors other than damage are reported later, when the database is opened.
    return isStorageError(toStorageError(error, path), 'damaged');
  } finally {
    database?.close();
  }
}

function fileSize(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}
