import { randomUUID } from 'node:crypto';
import { copyFile, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import type { Git } from '../git/git';
import { refuseNestedFilters } from '../git/nested-filters';
import { isNested, parseRawDiff, type GitChange } from '../git/raw-diff';
import { requireRepository } from '../git/repository';
import type { Worktree } from '../store/worktree-store';

/** What a worktree holds that its repository has not been given, whether committed or not. */
export interface Work {
  /** The Git tree of all its files that are not ignored. */
  readonly tree: string;
  /** By path from the root. */
  readonly changes: ReadonlyMap<string, GitChange>;
  /** Submodules and nested repositories with changes. They cannot be applied. */
  readonly nested: readonly string[];
}

/** `fromStart` also counts what was applied before. Touches no index but a copy. */
export function readWork(git: Git, worktree: Worktree, fromStart = false): Promise<Work> {
  const { path, applied } = worktree;
  return withAllStaged(git, path, async (tree, staging) => {
    const start = await startOf(git, worktree);
    const since = fromStart ? start : (applied ?? start);
    const changes = await diff(git, path, ['diff-tree', '-r', since, tree]);
    const onDisk = await diff(staging, path, ['diff-index', '--ignore-submodules=none', start]);
    return {
      tree,
      changes: new Map(changes.filter(([, change]) => !isNested(change))),
      nested: onDisk.filter(([, change]) => isNested(change)).map(([name]) => name),
    };
  });
}

/** The Git tree of all the files of a checkout that are not ignored, whether committed or not. */
export function readTree(git: Git, root: string): Promise<string> {
  return withAllStaged(git, root, (tree) => Promise.resolve(tree));
}

async function withAllStaged<T>(
  git: Git,
  root: string,
  use: (tree: string, staging: Git) => Promise<T>,
): Promise<T> {
  const { gitFolder } = await requireRepository(git, root);
  const index = join(gitFolder, `wheelhouse-index-${randomUUID()}`);
  try {
    await copyIndex(join(gitFolder, 'index'), index);
    const staging = git.with({ GIT_INDEX_FILE: index });
    await refuseNestedFilters(staging, root);
    await staging.text(root, ['-c', 'core.safecrlf=false', 'add', '--all']);
    // It has now found the new ones too.
    await refuseNestedFilters(staging, root);
    return await use(await staging.text(root, ['write-tree']), staging);
  } finally {
    await rm(index, { force: true });
  }
}

/** Git trusts a file's size and time only if the index is younger than the file, so the copy must not be. */
async function copyIndex(from: string, to: string): Promise<void> {
  const seconds = Math.floor((await stat(from)).mtimeMs / 1000);
  await copyFile(from, to);
  await utimes(to, seconds, seconds);
}

/** Commits that both sides have by now, through a merge or a rebase, are not the worktree's work. */
async function startOf(git: Git, { path, repository, base }: Worktree): Promise<string> {
  const theirs = await git.textOrNothing(repository, ['rev-parse', '--verify', 'HEAD']);
  const shared = theirs && (await git.textOrNothing(path, ['merge-base', 'HEAD', theirs]));
  if (!shared) return base;
  const isLater =
    (await git.textOrNothing(path, ['merge-base', '--is-ancestor', base, shared])) !== undefined;
  return isLater ? shared : base;
}

async function diff(git: Git, folder: string, args: readonly string[]): Promise<[string, GitChange][]> {
  return parseRawDiff(await git.text(folder, [...args, '-z', '--no-renames', '--']));
}
