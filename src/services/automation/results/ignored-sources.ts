// Finds source files that the work needs but that Git ignores, as `lib/` in Python's usual .gitignore makes it do.
// A branch would lack them, and so fail the checks that passed in the worktree.
import { readdir, readFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { sourceLanguage } from '../../gate';
import { lstatIfExists } from '../../platform/files/if-exists';
import type { Git } from '../../platform/git/git';
import { listCaches, listIgnoredEntries, type Worktree } from '../../worktrees';

/** More than this in one ignored folder is a build's output. */
const MAX_FILES = 200;
/** These are imported by their folder's name. */
const ENTRY_FILE = /^(index|__init__|mod)$/;

const stemOf = (path: string): string => posix.parse(path).name;
const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}_]+/gu) ?? [];

/** Whether a line names the file and, if a whole folder is ignored, that folder too. */
function namesIgnoredFile(line: string, entry: string, file: string): boolean {
  const names = [
    ...(entry.endsWith('/') ? [posix.basename(entry)] : []),
    ...(ENTRY_FILE.test(stemOf(file)) ? [] : [stemOf(file)]),
  ];
  const words = wordsOf(line);
  return names.length > 0 && names.flatMap(wordsOf).every((word) => words.includes(word));
}

/** `changed` are the files of the commit. What the checks wrote after `checkedAt`, they will write anywhere. */
export async function findIgnoredSources(
  git: Git,
  worktree: Worktree,
  changed: readonly string[],
  checkedAt: number,
): Promise<string[]> {
  const { path: root, repository, dependencies } = worktree;
  const caches = await listCaches(git, worktree);
  const entries = (await listIgnoredEntries(git, root, dependencies)).filter(
    (entry) => !caches.includes(entry) && !lstatIfExists(join(repository, entry)),
  );
  if (entries.length === 0) return [];
  const texts = changed
    .filter((path) => sourceLanguage(path) && lstatIfExists(join(root, path))?.isFile())
    .map((path) => readFile(join(root, path), 'utf8'));
  const lines = (await Promise.all(texts)).flatMap((text) => text.split('\n'));
  const tracked = await git.list(root, ['ls-files', '-z']);
  const compiled = new Set([...tracked, ...changed].filter((path) => /\.[cm]?tsx?$/.test(path)).map(stemOf));

  const found: string[] = [];
  for (const entry of entries) {
    const names = entry.endsWith('/') ? await readdir(join(root, entry), { recursive: true }) : [''];
    for (const name of names.length > MAX_FILES ? [] : names) {
      const file = posix.join(entry, name.replaceAll('\\', '/'));
      const isBuilt =
        (/\.[cm]?js$/.test(file) && compiled.has(stemOf(file))) ||
        (lstatIfExists(join(root, file))?.mtimeMs ?? Infinity) >= checkedAt;
      if (sourceLanguage(file) && !isBuilt && lines.some((line) => namesIgnoredFile(line, entry, file)))
        found.push(file);
    }
  }
  return found;
}
