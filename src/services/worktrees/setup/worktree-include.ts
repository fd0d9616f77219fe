import { readFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { messageOf } from '../../../shared/errors';
import { ancestorPaths } from '../../platform/files/paths';
import { isBinary } from '../../platform/files/text';
import type { Git } from '../../platform/git/git';
import { FileError } from '../../platform/input-error';
import { listIgnoredEntries } from '../changes/ignored-files';

const INCLUDE_FILE = '.worktreeinclude';
const ALWAYS_INCLUDED = 'AGENTS.override.md';

/** What the Codex app copies: ignored files that the root's `.worktreeinclude` matches, and Codex's own overrides. */
export async function listWorktreeIncludes(git: Git, root: string): Promise<string[]> {
  const entries = new Set(await listIgnoredEntries(git, root));
  const overrides = [...entries].filter((entry) => posix.basename(entry) === ALWAYS_INCLUDED);
  if (!(await hasIncludeFile(root))) return overrides;
  // The file has the syntax of `.gitignore`, so Git can do the matching.
  const args = ['ls-files', '-z', '--others', '--ignored', `--exclude-from=${INCLUDE_FILE}`];
  const matches = await git.list(root, args);
  const isIgnored = (path: string): boolean =>
    entries.has(path) || ancestorPaths(path).some((folder) => entries.has(`${folder}/`));
  return [...new Set([...overrides, ...matches.filter(isIgnored)])];
}

async function hasIncludeFile(root: string): Promise<boolean> {
  const file = join(root, INCLUDE_FILE);
  const bytes = await readFile(file).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return undefined;
    throw new FileError(file, 1, messageOf(error));
  });
  // Windows PowerShell writes UTF-16, in which Git would match nothing.
  if (bytes && isBinary(bytes))
    throw new FileError(file, 1, 'The file is not UTF-8. Save it in that encoding.');
  return bytes !== undefined;
}
