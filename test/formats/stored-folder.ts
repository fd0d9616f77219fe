// Dumps and restores a user's home folder as text: a SQL dump of each database, and one JSON file for the rest.
import Sqlite from 'better-sqlite3';
import { isUtf8 } from 'node:buffer';
import { hash } from 'node:crypto';
import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, relative } from 'node:path';

/** The placeholder for the path of the home folder, which holds the data folder and the projects. */
export const HOME = '{{home}}';
export const DATABASES = ['wheelhouse', 'snapshots'];

/** A plain text file is stored as a string. Binary files, executables and links are stored as objects. */
type StoredFile =
  string | { readonly base64: string } | { readonly program: string } | { readonly link: string };

/** Not dumped as files: those of Codex and Git, the databases, and what lasts only as long as a process. */
const EXCLUDED_FILES =
  /(^|\/)\.git(\/|$)|^\.wheelhouse\/(codex-home|compile-cache|run)\/|\.db(-wal|-shm)?$|\.lock$|\/inbox-busy-|^\.(?!wheelhouse)/;

const databaseIn = (home: string, name: string) => join(home, '.wheelhouse', `${name}.db`);

/** Returns a fixture's files by name. It is synchronous, so this process cannot change anything meanwhile. */
export function dumpHome(home: string): Record<string, string> {
  const dumps = DATABASES.map((name) => [`${name}.sql`, dumpDatabase(databaseIn(home, name))]);
  const all = [...dumps, ['files.json', `${JSON.stringify(dumpFiles(home), undefined, 2)}\n`]];
  return Object.fromEntries(all.map(([name, text]) => [name, text!.replaceAll(home, HOME)]));
}

export function restoreHome(fixture: string, home: string): void {
  const read = (name: string) => readFileSync(join(fixture, name), 'utf8').replaceAll(HOME, home);
  for (const [name, file] of Object.entries<StoredFile>(JSON.parse(read('files.json')))) {
    const path = join(home, name);
    mkdirSync(dirname(path), { recursive: true });
    if (typeof file === 'string') writeFileSync(path, file);
    else if ('program' in file) writeFileSync(path, file.program, { mode: 0o755 });
    else if ('link' in file) symlinkSync(file.link, path);
    else writeFileSync(path, file.base64, 'base64');
  }
  for (const name of DATABASES) new Sqlite(databaseIn(home, name)).exec(read(`${name}.sql`)).close();
  recomputeRunDigests(databaseIn(home, 'wheelhouse'));
}

/** The digests cover paths, which the restore has just changed. This is how format 1 computes them. */
function recomputeRunDigests(path: string): void {
  const database = new Sqlite(path).function('sha256', (text: string) => hash('sha256', text));
  database
    .exec('UPDATE run_parts SET digest = sha256(run_id || char(10) || part || char(10) || body)')
    .close();
}

function dumpDatabase(path: string): string {
  const database = new Sqlite(path, { readonly: true });
  const column = (sql: string) => database.prepare<[], string>(sql).pluck().all();
  const rowsOf = (table: string) => {
    const values = column(`SELECT 'quote("' || name || '")' FROM pragma_table_info('${table}')`);
    const rows = column(`SELECT concat_ws(', ', ${values.join(', ')}) FROM ${table}`);
    return rows.map((row) => `INSERT INTO ${table} VALUES (${row});`);
  };
  const lines = [
    `PRAGMA user_version = ${database.pragma('user_version', { simple: true })};`,
    ...column("SELECT sql || ';' FROM sqlite_schema WHERE name NOT LIKE 'sqlite_%'"),
    ...column("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_%'").flatMap(
      rowsOf,
    ),
  ];
  database.close();
  return `${lines.join('\n')}\n`;
}

function dumpFiles(home: string): Record<string, StoredFile> {
  const names = readdirSync(home, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map(({ parentPath, name }) => relative(home, join(parentPath, name)))
    .filter((name) => !EXCLUDED_FILES.test(name));
  return Object.fromEntries(names.sort().map((name) => [name, dumpFile(join(home, name))]));
}

function dumpFile(path: string): StoredFile {
  if (lstatSync(path).isSymbolicLink()) return { link: readlinkSync(path) };
  const bytes = readFileSync(path);
  if (!isUtf8(bytes)) return { base64: bytes.toString('base64') };
  return statSync(path).mode & 0o100 ? { program: String(bytes) } : String(bytes);
}
