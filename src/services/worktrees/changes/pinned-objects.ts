// Refs that stop Git from garbage-collecting the baseline of an apply, and what a removed worktree needs.
import { join } from 'node:path';
import type { Git } from '../../platform/git/git';
import type { TreeState, Worktree } from '../worktree-store';

export async function pinObjects(
  git: Git,
  root: string,
  { name, gitName = name }: Worktree,
  objects: readonly string[],
): Promise<void> {
  const commands = [...new Set(objects)].map((id) => `update refs/wheelhouse/kept/${gitName}/${id} ${id}\n`);
  await git.text(root, ['update-ref', '--stdin'], commands.join(''));
}

export async function pinStates(git: Git, worktree: Worktree, states: readonly TreeState[]): Promise<void> {
  for (const state of states) {
    const root = join(worktree.path, state.path);
    // Pin the tree: a ref to a commit would show in the user's `git log --all`.
    const startTree = await git.text(root, ['rev-parse', `${state.start}^{tree}`]);
    await pinObjects(git, root, worktree, [state.tree, startTree]);
  }
}

/** Does nothing if the repository is gone. Data format 1 stored one ref under `applied`. */
export async function unpinObjects(git: Git, { repository, name, gitName = name }: Worktree): Promise<void> {
  const patterns = [`refs/wheelhouse/kept/${gitName}`, `refs/wheelhouse/applied/${name}`];
  const commands = await git.tryText(repository, ['for-each-ref', '--format=delete %(refname)', ...patterns]);
  if (commands) await git.text(repository, ['update-ref', '--stdin'], `${commands}\n`);
}
