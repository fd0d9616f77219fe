// On Linux, Codex's sandbox hides a file by mounting over it. A running command can still read a file that is created
// or replaced later, as a login is at each renewal. So files with secrets are kept in a folder that is hidden as a
// whole, and a symlink to each is left where Codex and users expect the file.
import { randomUUID } from 'node:crypto';
import { existsSync, lstatSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { createFileIfAbsent, replaceFile, resolveWriteTarget } from './atomic-write';
import { realPathOrSelf } from './paths';

/** This folder is beside the links, so that links and files are moved and copied together. */
export const PRIVATE_FILES_FOLDER = 'private-files';

/** The user may have edited these by hand, so they are backed up before removal. */
const USER_EDITED = ['config.toml', '.env'];
export const PRIVATE_HOME_FILES = ['auth.json', '.merged-config.toml', ...USER_EDITED];

/** Moves the named files into `store` and links to them. Call it before one may be written; none need exist yet. */
export function linkPrivateFiles(
  folder: string,
  names: readonly string[],
  store = join(folder, PRIVATE_FILES_FOLDER),
): void {
  if (process.platform !== 'linux' || !existsSync(folder)) return;
  mkdirSync(store, { recursive: true, mode: 0o700 });
  for (const name of names) ensureLink(join(realPathOrSelf(folder), name), join(realPathOrSelf(store), name));
}

/** Repairs a home's links, unless it is the user's own and has none. Call it after a sign-out, which removes a link. */
export function relinkHome(home: string): void {
  if (existsSync(join(home, PRIVATE_FILES_FOLDER))) linkPrivateFiles(home, PRIVATE_HOME_FILES);
}

/** The path to delete for an entry of a home: a private file's link target (the link stays), or else the entry. */
export function resolvePrivateLink(path: string): string {
  return PRIVATE_HOME_FILES.includes(basename(path)) ? resolveWriteTarget(path) : path;
}

function ensureLink(path: string, file: string): void {
  // Check the stored file before the link, so that a file which another process has just linked does not look deleted.
  const isStored = existsSync(file);
  const present = lstatSync(path, { throwIfNoEntry: false });
  if (present && !present.isFile()) return;
  if (present) storeContent(readFileSync(path), file, isStored);
  else if (isStored) removeStored(file);
  const tempLink = join(dirname(file), randomUUID());
  symlinkSync(relative(dirname(path), file), tempLink);
  renameSync(tempLink, path);
}

/** Creates without overwriting, so a second process that moves the same file cannot undo the first one's writes. */
function storeContent(content: Buffer, file: string, isStored: boolean): void {
  if (!isStored) createFileIfAbsent(file, content);
  else if (!content.equals(readFileSync(file))) replaceFile(file, content);
}

/** The link was deleted, which means that the user or Codex wanted the file deleted. */
function removeStored(file: string): void {
  if (USER_EDITED.includes(basename(file))) replaceFile(`${file}.${Date.now()}.bak`, readFileSync(file));
  rmSync(file, { force: true });
}
