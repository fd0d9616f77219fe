import Sqlite from 'better-sqlite3';
import { statSync } from 'node:fs';
import { requireKnownFormat } from './database';
import { explained, isStorageError } from './storage-error';

/** One of the databases in the data folder. */
export interface DatabaseFile {
  readonly path: string;
  readonly migrations: readonly string[];
  /** Judges the values, which SQLite cannot. */
  readonly hasSoundContent?: (database: Sqlite.Database) => boolean;
}

/** Only reads. A `glance` is the header and the schema. Throws for the format of a newer version. */
export function isDamaged(file: DatabaseFile, depth: 'glance' | 'whole'): boolean {
  const { path, migrations, hasSoundContent } = file;
  // SQLite would take a database that was cut down to nothing for a new one, and delete its log.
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
    // Any other fault is for whoever opens it to report.
    return isStorageError(explained(error, path), 'damaged');
  } finally {
    database?.close();
  }
}

function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}
