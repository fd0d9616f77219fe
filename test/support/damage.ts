import Sqlite from 'better-sqlite3';
import { execFileSync } from 'node:child_process';

/** Corrupts a byte range. Checkpoints first, or SQLite could read intact pages from a leftover WAL. */
export function scribble(path: string, start: number, length: number): void {
  const database = new Sqlite(path);
  database.pragma('wal_checkpoint(TRUNCATE)');
  database.close();
  overwrite(path, start, length);
}

/** Writes from a child process, because closing a file releases every lock that this process has on it. */
function overwrite(path: string, start: number, length: number): void {
  const code = `fs.writeSync(fs.openSync(process.argv[1], 'r+'), Buffer.alloc(${length}, 'x'), 0, ${length}, ${start})`;
  execFileSync(process.execPath, ['-e', code, path]);
}

/** Corrupts a table and its indexes, so that the database opens and only their use fails. */
export function damageTable(path: string, table: string): void {
  const database = new Sqlite(path);
  // A write makes every connection drop the pages that it has cached.
  database.pragma(`user_version = ${database.pragma('user_version', { simple: true })}`);
  database.pragma('wal_checkpoint(TRUNCATE)');
  const size = database.pragma('page_size', { simple: true }) as number;
  const roots = database.prepare<[string], number>('SELECT rootpage FROM sqlite_schema WHERE tbl_name = ?');
  const pages = roots.pluck().all(table);
  database.close();
  for (const page of pages) overwrite(path, (page - 1) * size, size);
}
