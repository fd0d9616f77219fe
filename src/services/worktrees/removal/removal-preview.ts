import { join, posix } from 'node:path';
import type { Git } from '../../platform/git/git';
import { isAbsent, isGitlinkChange } from '../../platform/git/raw-diff';
import { headCommit, isAncestor } from '../../platform/git/repository';
import { diffTrees, readIndex } from '../../platform/git/trees';
import { mergeContent, sameContent } from '../../review';
import { FileVersions } from '../apply/file-versions';
import { areSameFiles, compareIgnored } from '../changes/ignored-files';
import { switchedFromCommits } from '../changes/own-commits';
import { readChanges, type WorktreeChange } from '../changes/worktree-changes';
import { readReflog } from '../changes/worktree-history';
import type { TreeState, Worktree } from '../worktree-store';
import { findSubmoduleCommits } from './submodule-commits';

/** What exists only in a worktree, given the current files and branches. Paths are relative to its root. */
export interface RemovalPreview {
  /** Changed or staged files that are neither in the main checkout nor on a branch. */
  readonly files: readonly string[];
  /** The subjects of the commits that no branch or tag has, and of those that only its submodules have. */
  readonly commits: readonly string[];
  /** Nested repositories, and submodules at another commit. */
  readonly nested: readonly string[];
  /** Ignored files that differ from the main checkout's. */
  readonly ignored: readonly string[];
  /** Folders of dependencies and caches, which are deleted for good. */
  readonly caches: readonly string[];
  /** The branch that the worktree is on. Removal does not delete it. */
  readonly branch?: string;
}

export const EMPTY_REMOVAL_PREVIEW: RemovalPreview = {
  files: [],
  commits: [],
  nested: [],
  ignored: [],
  caches: [],
};

export async function previewRemoval(
  git: Git,
  worktree: Worktree,
  outputs: ReadonlySet<string>,
  maxBytes: number,
): Promise<RemovalPreview> {
  const { path: root, repository } = worktree;
  const work = await readChanges(git, worktree, { into: repository, applied: [], outputs });
  const { commits, onBranches } = await findUnreferencedCommits(git, worktree);
  commits.push(...(await findSubmoduleCommits(git, worktree)));
  const differences = await Promise.all(
    onBranches.map((commit) => diffTrees(git, root, commit, work.states[0]?.tree ?? commit)),
  );

  const view = new FileVersions(git, root, repository, maxBytes);
  const files = new Set<string>();
  for (const [path, change] of work.changes) {
    const isOnBranch = change.submodule === '' && differences.some((different) => !different.has(path));
    if (!isOnBranch && !(await isInTarget(view, path, change))) files.add(path);
  }
  for (const state of work.states)
    for (const path of await findOnlyStaged(git, root, state)) if (!outputs.has(path)) files.add(path);

  const submodules = work.states.map(({ path }) => path);
  const { changed, caches } = await compareIgnored(git, worktree, repository, submodules);
  const branch = (await git.tryText(root, ['branch', '--show-current'])) || undefined;
  return { files: [...files], commits, nested: work.nested, ignored: changed, caches, branch };
}

/** `onBranches`: HEAD or its newest ancestors that are on a branch or tag, unless the base contains them. */
async function findUnreferencedCommits(
  git: Git,
  { path, repository, base }: Worktree,
): Promise<{ commits: string[]; onBranches: string[] }> {
  const mainHead = await headCommit(git, repository);
  const safe = ['--not', '--branches', '--remotes', '--tags', ...(mainHead ? [mainHead] : []), '--'];
  const tips = new Set(['HEAD', ...switchedFromCommits(await readReflog(git, path))]);
  const log = ['log', '-z', '--no-show-signature', '--format=%h %s'];
  const commits = await git.list(path, [...log, ...tips, ...safe]);
  const ancestry = await git.text(path, ['rev-list', '--boundary', 'HEAD', ...safe]);
  const onBranches: string[] = [];
  // Skip ancestors of the base: a file that matches one was changed back, and no branch has that change.
  for (const commit of ancestry === '' ? ['HEAD'] : (ancestry.match(/(?<=^-)\w+/gm) ?? []))
    if (!(await isAncestor(git, path, commit, base))) onBranches.push(commit);
  return { commits, onBranches };
}

async function isInTarget(view: FileVersions, path: string, change: WorktreeChange): Promise<boolean> {
  const versions = await view.read(path, change).catch(() => undefined);
  // The file is too large to merge, so compare it whole.
  if (!versions) return areSameFiles(join(view.source.root, path), join(view.target.root, path));
  const { content, conflict } = mergeContent(versions.base, versions.current, versions.incoming);
  return !conflict && sameContent(content, versions.current);
}

/** A staged version that is neither the committed one nor the one on the disk. */
async function findOnlyStaged(
  git: Git,
  worktreeRoot: string,
  { path, head, tree }: TreeState,
): Promise<string[]> {
  const root = join(worktreeRoot, path);
  const { tree: index } = await readIndex(git, root);
  const [staged, unstaged] = await Promise.all([
    diffTrees(git, root, head, index),
    diffTrees(git, root, index, tree),
  ]);
  return [...staged]
    .filter(([file, change]) => unstaged.has(file) && !isAbsent(change.after) && !isGitlinkChange(change))
    .map(([file]) => posix.join(path, file));
}
