import { constants, existsSync, lstatSync, type Dirent, type Stats } from 'node:fs';
import { copyFile, mkdir, readdir, readFile, readlink, rm, stat, symlink, writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, join, posix, relative, resolve } from 'node:path';
import { startProgram } from '../../platform/process/programs';
import { movePath, type Move } from './path-moves';
import { mayHoldPaths, relocateFile } from './relocate';

/** The caches that tools keep at the top of `node_modules`. They may hold the original's paths. */
export const PACKAGE_CACHE = /^\.(cache|vite.*|tmp)$/;
const LEFT_OUT = ['.git', '__pycache__'];

/** For each copied file, what tells whether it or its original has been touched since. */
export type CopyStamps = Readonly<Record<string, string>>;

export interface InstalledCopy {
  /** The real path of a folder of installed packages. */
  readonly from: string;
  /** Where the copy will be used. */
  readonly to: string;
  /** Where it is made, if that is elsewhere. It may hold an earlier copy, of which nothing is trusted but by `stamps`. */
  readonly staging?: string;
  readonly stamps?: CopyStamps;
  /** The project and its copy, so that links to workspaces and editable installs lead into the copy. */
  readonly moves: readonly Move[];
  /** Absolute paths to leave out. */
  readonly hidden?: ReadonlySet<string>;
  readonly signal?: AbortSignal;
}

/**
 * Gives a copy of a project its own installed packages, as clones where the disk can make them. Never as hard links:
 * a write through one changes the original, and the sandbox cannot tell.
 */
export async function copyInstalled(plan: InstalledCopy): Promise<CopyStamps> {
  const { from, to, staging = to, hidden, signal } = plan;
  const moves: Move[] = [[from, to], ...plan.moves];
  const stamps: Record<string, string> = {};
  const isCloned = await cloneOnMac(from, staging, signal);

  async function copyFolder(folder: string): Promise<void> {
    signal?.throwIfAborted();
    const all = await readdir(join(from, folder), { withFileTypes: true }).catch(ignoreUnreadable);
    const entries = (all ?? []).filter(({ name }) => {
      const isCache = LEFT_OUT.includes(name) || (folder === '' && PACKAGE_CACHE.test(name));
      return !isCache && !hidden?.has(join(from, folder, name));
    });
    await prepareFolder(join(staging, folder), entries);
    const copies = entries.map(async (entry) => {
      const path = posix.join(folder, entry.name);
      if (entry.isSymbolicLink()) await copyLink(path).catch(ignoreUnreadable);
      else if (entry.isFile()) await copyOne(path).catch(ignoreUnreadable);
    });
    // Let every copy end first, so that none is under way when the folder is removed.
    for (const result of await Promise.allSettled(copies))
      if (result.status === 'rejected') throw result.reason;
    // One folder at a time leaves the thread pool free for the rest of the process.
    for (const entry of entries) if (entry.isDirectory()) await copyFolder(posix.join(folder, entry.name));
  }

  async function copyOne(path: string): Promise<void> {
    const [source, target] = [join(from, path), join(staging, path)];
    const original = lstatSync(source);
    const present = lstatSync(target, { throwIfNoEntry: false });
    if (mayHoldPaths(path, original.size)) {
      const content = relocateFile(moves, path, await readFile(source));
      await rm(target, { force: true });
      if (content) await writeFile(target, content, { mode: original.mode, flag: 'wx' });
      return;
    }
    const isCurrent = present && (isCloned || plan.stamps?.[path] === stampOf(original, present));
    if (present && !isCurrent) await rm(target);
    if (!isCurrent) await copyFile(source, target, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
    stamps[path] = stampOf(original, isCurrent ? present : lstatSync(target));
  }

  async function copyLink(path: string): Promise<void> {
    const source = join(from, path);
    const written = await readlink(source);
    const leadsTo = resolve(dirname(source), written);
    const moved = movePath(moves, leadsTo);
    // A junction holds an absolute path.
    const isRelative = !isAbsolute(written) && moved !== leadsTo && process.platform !== 'win32';
    const isFolder = (await stat(source).catch(() => undefined))?.isDirectory();
    const target = isRelative ? relative(dirname(join(to, path)), moved) || '.' : moved;
    await symlink(target, join(staging, path), isFolder ? 'junction' : 'file');
  }

  await copyFolder('');
  return stamps;
}

/** Makes the folder, or else removes from it the links, and all that the original lacks. */
async function prepareFolder(folder: string, wanted: readonly Dirent[]): Promise<void> {
  if ((await mkdir(folder, { recursive: true })) !== undefined) return;
  const byName = new Map(wanted.map((entry) => [entry.name, entry]));
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const original = byName.get(entry.name);
    const isKept = entry.isFile() ? original?.isFile() : entry.isDirectory() && original?.isDirectory();
    if (!isKept) await rm(join(folder, entry.name), { recursive: true, force: true });
  }
}

/** No program can set a file's change time back. */
function stampOf(...files: readonly Stats[]): string {
  return files.map(({ ino, size, ctimeMs }) => `${ino} ${size} ${ctimeMs}`).join(' ');
}

/** Node clones files on Linux and Windows, but not on macOS. */
async function cloneOnMac(from: string, to: string, signal: AbortSignal | undefined): Promise<boolean> {
  if (process.platform !== 'darwin' || existsSync(to)) return false;
  const options = { reject: false, cancelSignal: signal, stdio: 'ignore' } as const;
  return !(await startProgram('/bin/cp', ['-cRP', from, to], options)).failed;
}

/** A program cannot read such a file in the original either. */
export function ignoreUnreadable(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT' && error.code !== 'EACCES') throw error;
}
