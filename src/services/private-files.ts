// On Linux, Codex denies a file by a mount on it. A command that is running can read a file that is made or replaced
// after its start, as a login is at each renewal. So files with secrets lie in a folder that is denied whole, and a
// link stands where Codex and users expect each.
import { randomUUID } from 'node:crypto';
import { existsSync, lstatSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { pathWithin, realPathOf } from './paths';
import { createOnce, replaceFile } from './whole-file';

export const PRIVATE_FOLDER = 'private';

const CONFIG = 'config.toml';
const HOME_FILES = ['auth.json', '.env', CONFIG, '.merged-config.toml', 'session_index.jsonl'];

/** For a Codex home. Call it before Codex may write there, and after a sign-out, which removes only the link. */
export function linkHomeFiles(dataFolder: string, home: string): void {
  linkPrivateFiles(dataFolder, home, HOME_FILES);
}

/** Leaves alone a folder outside the data folder. A file need not exist yet. */
export function linkPrivateFiles(dataFolder: string, folder: string, names: readonly string[]): void {
  const hidden = process.platform === 'linux' && existsSync(folder) && privateFolderOf(dataFolder, folder);
  if (!hidden) return;
  mkdirSync(hidden, { recursive: true, mode: 0o700 });
  for (const name of names) link(join(realPathOf(folder), name), join(hidden, name));
}

/** Where the files lie that `folder` has links to. */
export function privateFolderOf(dataFolder: string, folder: string): string | undefined {
  const data = realPathOf(dataFolder);
  const within = pathWithin(data, realPathOf(folder));
  return within === undefined ? undefined : join(data, PRIVATE_FOLDER, within);
}

function link(path: string, file: string): void {
  // In this order, so that a file which another process has just linked is not taken for a deleted one.
  const isStored = existsSync(file);
  const present = lstatSync(path, { throwIfNoEntry: false });
  if (present && !present.isFile()) return;
  if (present) store(readFileSync(path), file, isStored);
  else if (isStored) forget(file);
  const draft = join(dirname(file), randomUUID());
  symlinkSync(relative(dirname(path), file), draft);
  renameSync(draft, path);
}

/** A second process that moves the same file must not undo what the first has written since. */
function store(content: Buffer, file: string, isStored: boolean): void {
  if (!isStored) createOnce(file, content);
  else if (!content.equals(readFileSync(file))) replaceFile(file, content);
}

/** To delete the link is to delete the file. Only the configuration holds what a person typed. */
function forget(file: string): void {
  if (file.endsWith(`/${CONFIG}`)) replaceFile(`${file}.${Date.now()}.bak`, readFileSync(file));
  rmSync(file, { force: true });
}
