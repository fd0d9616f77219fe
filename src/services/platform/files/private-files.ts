// On Linux, Codex denies a file by a mount on it. A command that is running can read a file that is made or replaced
// after its start, as a login is at each renewal. So files with secrets lie in a folder that is denied whole, and a
// link stands where Codex and users expect each.
import { randomUUID } from 'node:crypto';
import { existsSync, lstatSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { realPathOf } from './paths';
import { createOnce, replaceFile, targetOf } from './whole-file';

/** It lies in the folder that has the links, so that the two are moved and copied together. */
export const PRIVATE_FILES = 'private-files';

/** These may hold what a person typed. */
const EDITED = ['config.toml', '.env'];
export const HOME_FILES = ['auth.json', '.merged-config.toml', ...EDITED];

/** A file need not exist yet. Call it before one may be written. */
export function linkPrivateFiles(
  folder: string,
  names: readonly string[],
  store = join(folder, PRIVATE_FILES),
): void {
  if (process.platform !== 'linux' || !existsSync(folder)) return;
  mkdirSync(store, { recursive: true, mode: 0o700 });
  for (const name of names) link(join(realPathOf(folder), name), join(realPathOf(store), name));
}

/** For a home that may be the user's own, and then has no links. A sign-out removes only the link, so call it after one. */
export function relinkHome(home: string): void {
  if (existsSync(join(home, PRIVATE_FILES))) linkPrivateFiles(home, HOME_FILES);
}

/** What to remove for an entry of a home: the file behind one of these links, which stays, and else the entry itself. */
export function storedAt(path: string): string {
  return HOME_FILES.includes(basename(path)) ? targetOf(path) : path;
}

function link(path: string, file: string): void {
  // In this order, so that a file which another process has just linked is not taken for a deleted one.
  const isStored = existsSync(file);
  const present = lstatSync(path, { throwIfNoEntry: false });
  if (present && !present.isFile()) return;
  if (present) keep(readFileSync(path), file, isStored);
  else if (isStored) forget(file);
  const draft = join(dirname(file), randomUUID());
  symlinkSync(relative(dirname(path), file), draft);
  renameSync(draft, path);
}

/** A second process that moves the same file must not undo what the first has written since. */
function keep(content: Buffer, file: string, isStored: boolean): void {
  if (!isStored) createOnce(file, content);
  else if (!content.equals(readFileSync(file))) replaceFile(file, content);
}

/** To delete the link is to delete the file. */
function forget(file: string): void {
  if (EDITED.includes(basename(file))) replaceFile(`${file}.${Date.now()}.bak`, readFileSync(file));
  rmSync(file, { force: true });
}
