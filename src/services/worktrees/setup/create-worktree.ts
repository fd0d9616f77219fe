import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { basename, join, relative, resolve } from 'node:path';
import type { Git } from '../../platform/git/git';
import { headCommit, requireRepository } from '../../platform/git/repository';
import type { Worktree, WorktreeStore } from '../worktree-store';
import { readWorktreeConfig } from './worktree-config';

/** Windows limits the length of paths. */
const MAX_NAME_CHARS = 24;

/** Creates a detached worktree at the folder's HEAD, or at its repository's if the folder is a removed worktree. */
export async function createWorktree(git: Git, store: WorktreeStore, folder: string): Promise<Worktree> {
  // A worktree created from another worktree belongs to the same repository.
  const parent = store.containing(folder);
  const from = parent?.state === 'gone' ? parent.repository : folder;
  for (const needed of [from, parent?.repository ?? from])
    if (!existsSync(needed))
      throw new Error(`The folder ${needed} no longer exists, so no worktree can be made from it.`);
  const { root, prefix } = await requireRepository(git, from);
  const commit = await headCommit(git, root);
  if (!commit) throw new Error('A worktree starts from a commit, and this repository has none yet.');
  const repository = parent?.repository ?? root;
  const origin = parent ? join(parent.origin, relative(parent.folder, folder)) : folder;
  const base = parent && parent.state !== 'gone' ? parent.base : commit;
  await readWorktreeConfig(repository);

  const name = generateName(repository);
  const path = join(store.root, name);
  await mkdir(store.root, { recursive: true });
  // We need the reflog to identify the worktree's own commits. Once it exists, Git keeps appending to it.
  const withReflog = ['-c', 'core.logAllRefUpdates=true'];
  await git.text(root, [...withReflog, 'worktree', 'add', '--detach', '--no-checkout', path, commit]);
  const worktree: Worktree = {
    name,
    path,
    repository,
    origin,
    base,
    folder: resolve(path, parent ? relative(parent.path, folder) : prefix),
    filled: false,
    state: 'unfinished',
  };
  store.add(worktree);
  return worktree;
}

/** The name is valid as a folder name and in a Git ref. */
function generateName(repository: string): string {
  const words = basename(repository).match(/[\p{L}\p{N}_]+/gu) ?? [];
  const stem = [...words.join('-')].slice(0, MAX_NAME_CHARS).join('');
  return `${stem || 'worktree'}-${randomBytes(3).toString('hex')}`;
}
