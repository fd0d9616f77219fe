import { join, posix } from 'node:path';
import { excludePaths, type StoredPass, type StoredResult } from '../../gate';
import { lstatIfExists } from '../../platform/files/if-exists';
import { pathWithin } from '../../platform/files/paths';
import type { Git } from '../../platform/git/git';
import { isAbsent, isGitlinkChange, type GitFile } from '../../platform/git/raw-diff';
import { headCommit, isAncestor, requireRepository } from '../../platform/git/repository';
import { isManagedSubmodule } from '../../platform/git/submodules';
import { diffTrees, editTree, readCheckoutFiles, type CheckoutFiles } from '../../platform/git/trees';
import { listIgnoredEntries, type Worktree } from '../../worktrees';
import { findIgnoredSources } from './ignored-sources';

export type PassedFiles = NonNullable<StoredResult['files']>;

/** Reads a worktree's files as Git would commit them. `written` is what checks wrote, from the worktree's root. */
export async function readPassedFiles(
  git: Git,
  worktree: Worktree,
  { run, outputs }: StoredPass,
  written: ReadonlySet<string>,
): Promise<PassedFiles> {
  const { path: root, repository } = worktree;
  const prefix = pathWithin(root, run.folder) ?? '';
  const allOutputs = [...written, ...outputs.map((output) => posix.join(prefix, output))];
  const isOutput = (path: string): boolean => excludePaths(allOutputs, [{ path }]).length === 0;
  const [files, parent, ignored] = await Promise.all([
    readCheckoutFiles(git, root),
    findParent(git, worktree),
    listIgnoredEntries(git, repository),
  ]);
  // Dependencies and files such as `.env` came from the checkout. They stay out although the work edits `.gitignore`.
  const fromCheckout = ignored.map((entry) => entry.replace(/\/$/, ''));
  const isFromCheckout = (path: string): boolean =>
    excludePaths(fromCheckout, [{ path }]).length === 0 && !!lstatIfExists(join(repository, path));

  const nested = await changedRepository(git, root, files, (path) => isOutput(path) || isFromCheckout(path));
  if (nested !== undefined)
    throw new Error(
      `The work changes ${nested}, which is a repository of its own, so one commit cannot hold it.`,
    );
  const leftOut = new Map<string, GitFile>();
  const changes = await diffTrees(git, root, parent, files.tree);
  for (const [path, { before }] of changes)
    if (isAbsent(before) ? isOutput(path) || isFromCheckout(path) : written.has(path))
      leftOut.set(path, before);
  const committed = [...changes.keys()].filter((path) => !leftOut.has(path));
  const checkedAt = Math.min(...run.checks.flatMap(({ last }) => last?.startedAt ?? []));
  const ignoredSources = await findIgnoredSources(git, worktree, committed, checkedAt);
  return { tree: await editTree(git, root, files.tree, leftOut), parent, ignoredSources };
}

/** Commits that were made in the worktree were never judged, so the parent is the last that the checkout has too. */
async function findParent(git: Git, { path, repository, base }: Worktree): Promise<string> {
  const shared = await git.tryText(path, ['merge-base', 'HEAD', (await headCommit(git, repository)) ?? base]);
  return shared && (await isAncestor(git, path, base, shared)) ? shared : base;
}

/** The path of a nested repository, or of a submodule whose files differ from its recorded commit. */
async function changedRepository(
  git: Git,
  root: string,
  { nested, submodules }: CheckoutFiles,
  isLeftOut: (path: string) => boolean,
): Promise<string | undefined> {
  const added = nested.find((path) => !isLeftOut(path));
  if (added !== undefined) return added;
  for (const [path, commit] of submodules) {
    if (!(await isManagedSubmodule(git, await requireRepository(git, root), path))) continue;
    const folder = join(root, path);
    const isLeftOutInside = (file: string): boolean => isLeftOut(posix.join(path, file));
    const files = await readCheckoutFiles(git, folder);
    const changes = [...(await diffTrees(git, folder, commit, files.tree))];
    if (changes.some(([file, change]) => isGitlinkChange(change) || !isLeftOutInside(file))) return path;
    if ((await changedRepository(git, folder, files, isLeftOutInside)) !== undefined) return path;
  }
  return undefined;
}
