import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { firstLine } from '../../../shared/format';
import type { Git } from '../../platform/git/git';
import { headCommit, requireRepository } from '../../platform/git/repository';
import type { Worktree, WorktreeStore } from '../worktree-store';
import { readWorktreeConfig } from './worktree-config';
import { worktreeNames, worktreeSlug } from './worktree-name';

export interface NewWorktree {
  /** What it is for, which gives it its name. Without it, it is named for the repository. */
  readonly title?: string;
  /** The id of the commit to start from, in place of HEAD. */
  readonly commit?: string;
  readonly isInteractive?: boolean;
}

/** Creates a detached worktree at the folder's HEAD, or at its repository's if the folder is a removed worktree. */
export async function createWorktree(
  git: Git,
  store: WorktreeStore,
  folder: string,
  { title = '', commit: wanted, isInteractive }: NewWorktree,
): Promise<Worktree> {
  // A worktree created from another worktree belongs to the same repository.
  const parent = store.containing(folder);
  const from = parent?.state === 'gone' ? parent.repository : folder;
  for (const needed of [from, parent?.repository ?? from])
    if (!existsSync(needed))
      throw new Error(`The folder ${needed} no longer exists, so no worktree can be made from it.`);
  const { root, prefix } = await requireRepository(git, from);
  const commit = wanted ?? (await headCommit(git, root));
  if (!commit) throw new Error('A worktree starts from a commit, and this repository has none yet.');
  const repository = parent?.repository ?? root;
  const origin = parent ? join(parent.origin, relative(parent.folder, folder)) : folder;
  const base = parent && parent.state !== 'gone' ? parent.base : commit;
  await readWorktreeConfig(repository);

  const slug = worktreeSlug(title) || worktreeSlug(basename(repository)) || 'worktree';
  await mkdir(store.root, { recursive: true });
  const worktree = store.add(() => {
    const name = freeName(store, slug);
    const path = join(store.root, name);
    return {
      name,
      path,
      gitName: `${name}_${randomBytes(3).toString('hex')}`,
      title: firstLine(title) || undefined,
      isInteractive,
      createdAt: Date.now(),
      repository,
      parent: parent?.path,
      origin,
      base,
      folder: resolve(path, parent ? relative(parent.path, folder) : prefix),
      filled: false,
      state: 'unfinished',
    };
  });
  try {
    await addGitWorktree(git, root, worktree, commit);
  } catch (error) {
    store.delete(worktree.name);
    throw error;
  }
  return worktree;
}

/** Makes the worktree known to Git, without files. */
export async function addGitWorktree(
  git: Git,
  root: string,
  { name, path, gitName = name }: Worktree,
  commit: string,
): Promise<void> {
  // Git names the worktree's Git folder after its first path. A restore puts that folder back, so its name must not
  // be one that the user may give to a worktree of their own.
  const first = join(dirname(path), gitName);
  // We need the reflog to identify the worktree's own commits. Once it exists, Git keeps appending to it.
  const withReflog = ['-c', 'core.logAllRefUpdates=true'];
  await git.text(root, [...withReflog, 'worktree', 'add', '--detach', '--no-checkout', first, commit]);
  await git.text(root, ['worktree', 'move', first, path]).catch(async (error: unknown) => {
    await git.tryText(root, ['worktree', 'remove', '--force', first]);
    throw error;
  });
}

/** A name is never used twice, since runs and conversations keep their worktree's path. */
function freeName(store: WorktreeStore, slug: string): string {
  const names = worktreeNames(slug);
  for (;;) {
    const name = names.next().value;
    const path = join(store.root, name);
    if (!store.containing(path) && !existsSync(path)) return name;
  }
}
