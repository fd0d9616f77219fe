import Sqlite from 'better-sqlite3';
import { statSync } from 'node:fs';
import { requireKnownFormat } from './database';
import { explained, isStorageError } from './storage-error';

/** One of the databases in the data folder. */
export interface DatabaseFile {
  readonly path: string;
  readonly migrations: readonly string[];
  /** Validates stored values, which SQLite's integrity check cannot do. */
  readonly hasSoundContent?: (database: Sqlite.Database) => boolean;
}

/** Read-only. A `quick` check reads only the header and the schema. Throws if a newer version wrote the file. */
export function isDamaged(file: DatabaseFile, depth: 'glance' | 'whole'): boolean {
  const { path, migrations, hasSoundContent } = file;
  // SQLite would treat a database that was truncated to 0 bytes as a new one, and delete its write-ahead log.
  const hasLog = sizeOf(`${path}-wal`) > 0;
  if (sizeOf(path) === 0) return hasLog;
  let database: Sqlite.Database | undefined;
  try {
    database = new Sqlite(path, { readonly: true, timeout: 0 });
    requireKnownFormat(database, migrations);
    database.prepare('SELECT 1 FROM sqlite_schema').get();
    if (depth === 'glance') return false;
    const verdict = database.pragma('integrity_check(1)', { simple: true });
    return verdict !== 'ok' || hasSoundContent?.(database) === false;
  } catch (error) {
    if (isStorageError(error, 'newer')) throw error;
    // Errors other than damage are reported later, when the database is opened.
    return isStorageError(explained(error, path), 'damaged');
  } finally {
    database?.close();
  }
}

function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}
