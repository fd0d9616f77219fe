// A folder's staged, unstaged and untracked changes, as text for a model.
import { lstat, open } from 'node:fs/promises';
import { count } from '../../../shared/format';
import { isSecretFile } from '../../../shared/secret-files';
import { truncateMiddle } from '../../../shared/truncate-middle';
import { messageOf } from '../../../shared/errors';
import { ancestorPaths, joinRelative } from '../files/paths';
import { decodeUtf8, isBinary } from '../files/text';
import type { Git } from './git';

/** Of each of the three kinds. It also keeps the command line within the limit of Windows. */
const MAX_FILES = 50;
/** A user's settings must neither run a program nor show what is inside a submodule. */
const DIFF = 'diff --relative --no-renames --no-color --no-ext-diff --no-textconv --submodule=short'.split(
  ' ',
);

export interface ChangesOptions {
  readonly maxChars: number;
  /** Those of the absolute paths that must not be named or shown. */
  readonly deniedAmong: (paths: readonly string[]) => Promise<ReadonlySet<string>>;
}

export interface UncommittedChanges {
  /** How many files the text shows. */
  readonly files: number;
  readonly text: string;
}

/** Throws, with the reason, if there is nothing to show. */
export async function readUncommittedChanges(
  git: Git,
  folder: string,
  { maxChars, deniedAmong }: ChangesOptions,
): Promise<UncommittedChanges> {
  const [staged, unstaged, untracked] = await listChanged(git, folder);
  const all = [...new Set([...staged, ...unstaged, ...untracked])];
  if (all.length === 0) throw new Error('There are no uncommitted changes.');
  const first = [staged, unstaged, untracked].flatMap((paths) => paths.slice(0, MAX_FILES));
  const denied = await deniedAmong(first.map((path) => joinRelative(folder, path)));
  const allowed = new Set(
    first.filter((path) => !isSecretFile(path) && !denied.has(joinRelative(folder, path))),
  );
  // To Git a path also means all that is below it, where a file has become a folder.
  for (const path of all)
    if (!allowed.has(path)) for (const above of ancestorPaths(path)) allowed.delete(above);
  if (allowed.size === 0)
    throw new Error('All changes are in files that hold secrets, or that this conversation may not read.');

  const shown = (paths: string[]): string[] => paths.filter((path) => allowed.has(path));
  const parts = [
    ...headed('Staged', await diffs(git, folder, ['--cached'], shown(staged))),
    ...headed('Not staged', await diffs(git, folder, [], shown(unstaged))),
    ...headed(
      'Untracked',
      await Promise.all(shown(untracked).map((path) => newFile(folder, path, maxChars))),
    ),
  ];
  const others = all.length - allowed.size;
  const note = others > 0 ? `\n[${count(others, 'more changed file')} left out]` : '';
  return {
    files: allowed.size,
    text: shareRoom(parts, maxChars - note.length - parts.length).join('\n') + note,
  };
}

async function listChanged(git: Git, folder: string): Promise<[string[], string[], string[]]> {
  // This one goes first: outside a repository, `git diff` only prints its usage.
  const untracked = await git
    .list(folder, ['ls-files', '-z', '--others', '--exclude-standard'])
    .catch((error: unknown) => {
      if (!/not a git repository/i.test(messageOf(error))) throw error;
      throw new Error('This conversation’s folder is not in a Git repository.');
    });
  const names = (...args: string[]): Promise<string[]> =>
    git.list(folder, [...DIFF, '--name-only', '-z', ...args]);
  return [await names('--cached'), await names(), untracked];
}

/** One text for each file. */
async function diffs(git: Git, folder: string, args: string[], paths: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const diff = await git.text(folder, [...DIFF, ...args, '--', ...paths.map((path) => `:(literal)${path}`)]);
  return diff.split(/\n(?=diff --(?:git|cc) )/);
}

async function newFile(folder: string, path: string, maxBytes: number): Promise<string> {
  const absolute = joinRelative(folder, path);
  try {
    const stats = await lstat(absolute);
    if (!stats.isFile()) return `new ${stats.isSymbolicLink() ? 'link' : 'folder'} ${path}`;
    const file = await open(absolute);
    const { buffer, bytesRead } = await file
      .read(Buffer.alloc(maxBytes), 0, maxBytes, 0)
      .finally(() => file.close());
    const bytes = buffer.subarray(0, bytesRead);
    if (isBinary(bytes)) return `new binary file ${path}`;
    const added = decodeUtf8(bytes)
      .replace(/\r?\n$/, '')
      .replaceAll('\n', '\n+');
    return `new file ${path}\n+${added}${stats.size > bytesRead ? '\n[the rest is left out]' : ''}`;
  } catch (error) {
    return `new file ${path}\n[not read: ${messageOf(error)}]`;
  }
}

function headed(heading: string, parts: string[]): string[] {
  return parts.map((part, index) => (index === 0 ? `# ${heading}\n${part}` : part));
}

/** Cuts the longest parts first, so that a lock file does not crowd out the rest. */
function shareRoom(parts: string[], room: number): string[] {
  const lengths = parts.map(({ length }) => length).sort((a, b) => a - b);
  for (const [index, length] of lengths.entries()) {
    const share = Math.floor(room / (lengths.length - index));
    if (length > share) return parts.map((part) => truncateMiddle(part, share));
    room -= length;
  }
  return parts;
}
