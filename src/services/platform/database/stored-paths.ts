// Rows are found by the text of a path. Format 1 has folders as the editor spelled them, and any stored path stops
// being canonical when its folder is moved and leaves a link.
import { dirname, isAbsolute, join, normalize } from 'node:path';
import { canonicalLocation, canonicalPath } from '../files/canonical-path';
import { linksInPath } from '../files/folder-links';
import { isInside } from '../files/paths';
import type { Database } from './database';

/** By table, the keys of `body` that name a folder. A run's are left out, because its digest covers them. */
const FOLDER_KEYS: Readonly<Record<string, readonly string[]>> = {
  checkpoints: ['folder'],
  journals: ['folder'],
  monitors: ['config.folder'],
  schedules: ['folder'],
  undos: ['folder'],
  unreviewed: ['folder'],
  work: ['folder'],
  worktree_applies: ['into'],
  worktrees: ['path', 'folder', 'origin', 'repository', 'parent', 'removal.git.folder'],
};

const TABLES_WITH_HOME = `SELECT tables.name FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS columns
  WHERE tables.type = 'table' AND columns.name = 'home'`;

const STORED_PROJECTS = `SELECT folder FROM conversations
  UNION SELECT body ->> '$.folder' FROM schedules WHERE json_valid(body)
  UNION SELECT body ->> '$.config.folder' FROM monitors WHERE json_valid(body)`;

/**
 * Rewrites the stored folders and Codex homes to their canonical spelling. Approval rules and approved set-up commands
 * stay with the real path that they were given for, since a link that is there now may lead to another project.
 * With `chosen`, only the links in those paths are followed: nobody has confirmed where the others lead.
 */
export function canonicalizeStoredPaths(database: Database, chosen?: readonly string[]): void {
  const allowed = chosen && new Set(chosen.flatMap(linksInPath));
  const mayFollow = (path: string): boolean =>
    !allowed || linksInPath(path).every((link) => allowed.has(link));
  const folder = cached((path) => (mayFollow(path) ? canonicalPath(path) : path));
  const location = cached((path) => (mayFollow(dirname(path)) ? canonicalLocation(path) : path));
  database.defineFunction('canonical_folder', folder);
  database.defineFunction('canonical_location', location);
  database.defineFunction('canonical_file', (absolute, within) =>
    within && absolute.endsWith(normalize(within))
      ? join(folder(absolute.slice(0, -within.length)), within)
      : absolute,
  );
  const update = (table: string, column: string, value: string): unknown =>
    database.exec(`UPDATE OR IGNORE ${table} SET ${column} = ${value} WHERE ${column} <> ${value}`);
  const updateKey = (table: string, key: string, convert: string): unknown => {
    const stored = `iif(json_valid(body), body ->> '$.${key}', NULL)`;
    return database.exec(`UPDATE ${table} SET body = json_replace(body, '$.${key}', ${convert}(${stored}))
      WHERE ${stored} <> ${convert}(${stored})`);
  };

  database.atomically(() => {
    for (const table of database.prepare<[], string>(TABLES_WITH_HOME).pluck().all())
      update(table, 'home', 'canonical_location(home)');
    for (const table of ['conversations', 'turns']) update(table, 'folder', 'canonical_folder(folder)');

    // A file has one record of unreviewed edits. Of two, the later describes what is on the disk.
    const file = "canonical_file(path, body ->> 'path')";
    database.exec(
      `DELETE FROM unreviewed WHERE rowid NOT IN (SELECT max(rowid) FROM unreviewed GROUP BY ${file})`,
    );
    update('unreviewed', 'path', file);
    update('file_reviews', 'path', "canonical_file(path, change ->> 'path')");
    for (const column of ['old_path', 'new_path'])
      update('user_renames', column, `canonical_location(${column})`);
    updateKey('user_edits', 'path', 'canonical_location');
    for (const [table, keys] of Object.entries(FOLDER_KEYS))
      for (const key of keys) updateKey(table, key, 'canonical_folder');
  });
}

/** The Codex homes that have moved, alone or with the data folder, since conversations were stored in them. */
export function movedHomes(database: Database): string[] {
  const homes = database.prepare<[], string>('SELECT DISTINCT home FROM conversations').pluck().all();
  return homes.filter((home) => isAbsolute(home) && canonicalLocation(home) !== home);
}

/** Whether anything is stored under one of these spellings that is not canonical, or through one of their links. */
export function hasMovedProject(database: Database, spellings: readonly string[]): boolean {
  const aliases = spellings.filter((folder) => canonicalPath(folder) !== folder);
  if (aliases.length === 0) return false;
  const roots = aliases.flatMap((alias) => [alias, ...linksInPath(alias)]);
  const stored = database.prepare<[], string | null>(STORED_PROJECTS).pluck().all();
  return stored.some((folder) => folder && roots.some((root) => isInside(root, folder)));
}

/** Leaves alone a missing value, and the path of another system. */
function cached(convert: (path: string) => string): (path: string) => string {
  const known = new Map<string, string>();
  return (path) => {
    if (!path || !isAbsolute(path)) return path;
    const converted = known.get(path) ?? convert(path);
    known.set(path, converted);
    return converted;
  };
}
