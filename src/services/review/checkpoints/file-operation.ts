import { lstat, readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { UserEdits } from './user-edits';

/** The user's operation waits while a folder's files are read, so read at most this many. */
const MAX_FOLDER_ENTRIES = 2000;

export type FinishEdit = () => Promise<void>;

/** Starts recording a save, creation, deletion or rename by the user. Folders include their contents. */
export async function beginFileOperation(
  userEdits: UserEdits,
  paths: readonly string[],
): Promise<FinishEdit> {
  const expected = new Set(await expandPaths(paths));
  const finish = await userEdits.begin([...expected]);
  return async () => {
    const below = await Promise.all(
      paths.map(async (path) => (await entriesBelow(path)).map((entry) => join(path, entry))),
    );
    await finish(below.flat().filter((path) => !expected.has(path)));
  };
}

/** Adds missing parent folders, and each folder's contents under both names of a rename. */
async function expandPaths(paths: readonly string[]): Promise<string[]> {
  const inside = (await Promise.all(paths.map(entriesBelow))).flat();
  const parents = (await Promise.all(paths.map(missingParents))).flat();
  return [...parents, ...paths, ...paths.flatMap((path) => inside.map((entry) => join(path, entry)))];
}

async function missingParents(path: string): Promise<string[]> {
  const parent = dirname(path);
  const exists = parent === path || (await lstat(parent).catch(() => undefined));
  return exists ? [] : [...(await missingParents(parent)), parent];
}

/** Returns paths relative to `root`. Does not follow links. */
async function entriesBelow(root: string): Promise<string[]> {
  const entries: string[] = [];
  const folders = (await lstat(root).catch(() => undefined))?.isDirectory() ? [''] : [];
  for (const folder of folders) {
    for (const entry of await readdir(join(root, folder), { withFileTypes: true }).catch(() => [])) {
      if (entries.push(join(folder, entry.name)) >= MAX_FOLDER_ENTRIES) return entries;
      if (entry.isDirectory()) folders.push(join(folder, entry.name));
    }
  }
  return entries;
}
