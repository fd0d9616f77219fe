import { messageOf } from '../../../shared/errors';
import type { Git } from '../../platform/git/git';
import { InputError } from '../../platform/input-error';

const FETCH_TIMEOUT_MS = 10 * 60_000;

/** The branch on a remote that the folder's current branch follows. */
export async function requireUpstream(git: Git, folder: string): Promise<{ remote: string; ref: string }> {
  const branch = await git.text(folder, ['branch', '--show-current']);
  const [remote, ref] = await Promise.all(
    ['remote', 'merge'].map((key) => git.tryText(folder, ['config', `branch.${branch}.${key}`])),
  );
  if (branch && remote && ref) return { remote, ref };
  const subject = branch ? `The branch ${branch} follows no remote branch` : 'The checkout is on no branch';
  throw new InputError(`${subject}, so there is nothing to fetch. Switch to a branch that is pushed.`);
}

/** Resolves with the newest commit of that branch. The checkout and its own branch stay as they are. */
export async function fetchUpstream(git: Git, folder: string, signal: AbortSignal): Promise<string> {
  const { remote, ref } = await requireUpstream(git, folder);
  await git
    .until(AbortSignal.any([signal, AbortSignal.timeout(FETCH_TIMEOUT_MS)]))
    .text(folder, ['fetch', '--quiet', '--no-tags', '--recurse-submodules=no', '--', remote, ref])
    .catch((error: unknown) => {
      throw new Error(`Could not fetch from ${remote}. ${messageOf(error)}`);
    });
  return git.text(folder, ['rev-parse', '--verify', '@{upstream}^{commit}']);
}
