import { constants } from 'node:fs';
import { copyFile, mkdir, realpath, stat } from 'node:fs/promises';
import { join, posix } from 'node:path';
import picomatch from 'picomatch';
import { lstatIfExists } from '../../platform/files/if-exists';
import { ancestorPaths, isInside } from '../../platform/files/paths';
import type { Git } from '../../platform/git/git';
import { listWorktreeIncludes } from './worktree-include';

export interface CopiedFiles {
  readonly files: readonly string[];
  /** A sentence for each file that was left out, and for each glob that matched nothing. */
  readonly notes: readonly string[];
}

/**
 * Copies the ignored files that match the globs or `.worktreeinclude`. Reads only inside `from`, writes only inside
 * `to`, and replaces nothing.
 */
export async function copyIgnored(
  git: Git,
  { from, to }: { readonly from: string; readonly to: string },
  globs: readonly string[],
  signal: AbortSignal,
): Promise<CopiedFiles> {
  const wanted = globs.filter((glob) => !glob.startsWith('!')).map(tidy);
  const unwanted = globs.filter((glob) => glob.startsWith('!')).map((glob) => matcher(tidy(glob.slice(1))));
  const notes: string[] = [];
  const matches = new Set<string>();
  for (const glob of wanted) {
    const isMatch = matcher(glob);
    const found = (await listIgnored(git, from, picomatch.scan(glob).base)).filter(isMatch);
    if (found.length === 0) notes.push(`No ignored file matches ${glob}.`);
    for (const path of found) matches.add(path);
  }
  for (const path of await listWorktreeIncludes(git, from)) {
    if (lstatIfExists(join(from, path))?.isFile()) matches.add(path);
    else if (!matches.has(path)) notes.push(`${path} was not copied: it is a link or a repository.`);
  }

  const files: string[] = [];
  const root = await realpath(from);
  for (const path of matches) {
    signal.throwIfAborted();
    if (unwanted.some((excludes) => excludes(path))) continue;
    const problem = await copyOne(root, to, path);
    if (problem) notes.push(`${path} was not copied: ${problem}.`);
    else files.push(path);
  }
  return { files, notes };
}

function tidy(glob: string): string {
  return posix.normalize(glob).replace(/\/$/, '');
}

/** A glob that matches a folder also matches everything in it. */
function matcher(glob: string): (path: string) => boolean {
  const isMatch = picomatch([glob, `${glob}/**`], { dot: true });
  return (path) => isMatch(path);
}

/** Git enters neither a link nor a nested repository. */
function listIgnored(git: Git, root: string, under: string): Promise<string[]> {
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--', under || '.'];
  return git.list(root, ['--literal-pathspecs', ...args]);
}

/** Returns the reason if the file was not copied. */
async function copyOne(from: string, to: string, path: string): Promise<string | undefined> {
  const source = await realpath(join(from, path)).catch(() => undefined);
  if (!source) return 'it is a link to nothing';
  if (!isInside(from, source)) return 'it is a link that leads out of the repository';
  if (!(await stat(source)).isFile()) return 'it is not a file';
  for (const folder of ancestorPaths(path)) {
    const found = lstatIfExists(join(to, folder));
    if (!found) await mkdir(join(to, folder));
    else if (!found.isDirectory()) return `${folder} is not a real folder in the worktree`;
  }
  if (lstatIfExists(join(to, path))) return 'the worktree has it already';
  await copyFile(source, join(to, path), constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
  return undefined;
}
