import { messageOf } from '../../../shared/errors';
import type { Git } from '../../platform/git/git';
import { InputError } from '../../platform/input-error';

const FETCH_TIMEOUT_MS = 10 * 60_000;

/** The branch on a remote that a local branch follows. `true` means the current one. */
export async function requireUpstream(
  git: Git,
  folder: string,
  local: string | true,
): Promise<{ branch: string; remote: string; ref: string }> {
  const branch = local === true ? await git.text(folder, ['branch', '--show-current']) : local;
  const [remote, ref] = await Promise.all(
    ['remote', 'merge'].map((key) => git.tryText(folder, ['config', `branch.${branch}.${key}`])),
  );
  if (branch && remote && ref) return { branch, remote, ref };
  const subject = branch ? `The branch ${branch} follows no remote branch` : 'The checkout is on no branch';
  throw new InputError(
    `${subject}, so there is nothing to fetch. Push it, or turn fetching on from a branch that is pushed.`,
  );
}

/** Resolves with the newest commit of that branch. The checkout and its own branch stay as they are. */
export async function fetchUpstream(
  git: Git,
  folder: string,
  local: string | true,
  signal: AbortSignal,
): Promise<{ commit: string; baseBranch: string }> {
  const { branch, remote, ref } = await requireUpstream(git, folder, local);
  await git
    .until(AbortSignal.any([signal, AbortSignal.timeout(FETCH_TIMEOUT_MS)]))
    .text(folder, ['fetch', '--quiet', '--no-tags', '--recurse-submodules=no', '--', remote, ref])
    .catch((error: unknown) => {
      throw new Error(`Could not fetch from ${remote}. ${messageOf(error)}`);
    });
  const commit = await git.text(folder, ['rev-parse', '--verify', `${branch}@{upstream}^{commit}`]);
  return { commit, baseBranch: branch };
}
