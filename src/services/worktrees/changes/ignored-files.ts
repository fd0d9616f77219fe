import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { readdir, readlink } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { lstatIfExists } from '../../platform/files/if-exists';
import type { Git } from '../../platform/git/git';
import type { Worktree } from '../worktree-store';

/** With more changed files than this, a folder is named instead. */
const MAX_FILES_PER_FOLDER = 3;
const CACHE_NAMES = ['node_modules', '__pycache__'];
/** Cargo, pytest and others mark caches with `CACHEDIR.TAG`; `pyvenv.cfg` marks a Python virtual environment. */
const CACHE_MARKERS = ['CACHEDIR.TAG', 'pyvenv.cfg'];

/** Paths are from the worktree's root, and a folder's ends in `/`. */
export interface IgnoredFiles {
  /** The ignored files that the other checkout lacks, or has with different content. */
  readonly changed: readonly string[];
  /** Installed dependencies and build caches, which a setup makes again. */
  readonly caches: readonly string[];
}

/** A folder that is ignored whole is one entry, which ends in `/`. `provided` are a worktree's dependencies. */
export async function listIgnoredEntries(
  git: Git,
  root: string,
  provided: readonly string[] = [],
): Promise<string[]> {
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const entries = await git.list(root, args);
  // Git also lists a folder that merely contains only ignored files, just before those files. That is so for a cache
  // that ignores itself, which counts whole. Any other such folder is dropped.
  const kept: string[] = [];
  for (const [index, entry] of entries.entries()) {
    const last = kept.at(-1);
    if (last?.endsWith('/') && entry.startsWith(last)) continue;
    const hasListedFiles = entry.endsWith('/') && entries[index + 1]?.startsWith(entry);
    if (!hasListedFiles || isCache(root, entry, provided)) kept.push(entry);
  }
  return kept;
}

export async function findIgnored(git: Git, root: string, paths: readonly string[]): Promise<Set<string>> {
  const present = paths.filter((path) => lstatIfExists(join(root, path))?.isDirectory() === false);
  const entries = present.length > 0 ? await listIgnoredEntries(git, root) : [];
  const isIgnored = (path: string): boolean =>
    entries.some((entry) => (entry.endsWith('/') ? path.startsWith(entry) : path === entry));
  return new Set(present.filter(isIgnored));
}

export async function listCaches(git: Git, { path: root, dependencies = [] }: Worktree): Promise<string[]> {
  return (await listIgnoredEntries(git, root, dependencies)).filter((entry) =>
    isCache(root, entry, dependencies),
  );
}

/** `submodules` are the paths of the repositories to search, with `''` for the worktree itself. */
export async function compareIgnored(
  git: Git,
  { path: root, dependencies = [] }: Worktree,
  other: string,
  submodules: readonly string[],
): Promise<IgnoredFiles> {
  const changed: string[] = [];
  const caches: string[] = [];
  for (const submodule of submodules) {
    for (const name of await listIgnoredEntries(
      git,
      join(root, submodule),
      submodule === '' ? dependencies : [],
    )) {
      const entry = posix.join(submodule, name);
      if (isCache(root, entry, dependencies)) {
        if (submodule === '') caches.push(entry);
        continue;
      }
      const files: string[] = [];
      for await (const file of differingFiles(root, other, entry))
        if (files.push(file) > MAX_FILES_PER_FOLDER) break;
      changed.push(...(files.length > MAX_FILES_PER_FOLDER ? [entry] : files));
    }
  }
  return { changed, caches };
}

function isCache(root: string, entry: string, provided: readonly string[]): boolean {
  if (existsSync(join(root, entry, '.git'))) return false;
  if (provided.includes(entry.replace(/\/$/, ''))) return true;
  if (!entry.endsWith('/')) return false;
  if (CACHE_NAMES.includes(posix.basename(entry))) return true;
  return CACHE_MARKERS.some((name) => existsSync(join(root, entry, name)));
}

async function* differingFiles(root: string, other: string, path: string): AsyncGenerator<string> {
  if (lstatIfExists(join(root, path))?.isDirectory()) {
    for (const name of await readdir(join(root, path)))
      yield* differingFiles(root, other, posix.join(path, name));
  } else if (!(await areSameFiles(join(root, path), join(other, path)).catch(() => false))) {
    yield path;
  }
}

/** Works for files of any size. Links are compared by their targets. */
export async function areSameFiles(first: string, second: string): Promise<boolean> {
  const [a, b] = [first, second].map(lstatIfExists);
  if (a?.isSymbolicLink() && b?.isSymbolicLink()) return (await readlink(first)) === (await readlink(second));
  if (!a?.isFile() || !b?.isFile() || a.size !== b.size) return false;
  return (await hashFile(first)) === (await hashFile(second));
}

async function hashFile(file: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(file), hash);
  return hash.digest('hex');
}
