import { messageOf } from '../../../shared/errors';
import type { JobConfig } from '../../../shared/monitors';
import { loadProfile } from '../../gate/profiles';
import { refuseReplacedFolder } from '../../platform/files/folder-links';
import { requireFolder } from '../../platform/files/require-folder';
import type { Git } from '../../platform/git/git';
import { requireRepository } from '../../platform/git/repository';
import { InputError } from '../../platform/input-error';
import { jobBranchName } from './job-names';
import { requireUpstream } from './upstream';

/** Names the branch to fetch, so that later jobs do not follow the checkout to whichever branch it is on by then. */
export async function withFetchedBranch(config: JobConfig, folder: string, git: Git): Promise<JobConfig> {
  if (config.fetch !== true || !config.worktree) return config;
  return { ...config, fetch: (await requireUpstream(git, folder, true)).branch };
}

/** Throws if a job with this configuration could not start in `folder`. */
export async function checkJob(config: JobConfig, folder: string, git: Git): Promise<void> {
  const { profile, worktree, branch, pullRequest } = config;
  await requireFolder(folder);
  refuseReplacedFolder(folder);
  if (profile) await loadProfile(profile);
  if ((branch !== undefined || pullRequest) && !(profile && worktree))
    throw new InputError('Only a gated run in a worktree can end in a branch or a pull request.');
  if (!worktree) return;
  await requireRepository(git, folder).catch((error: unknown) => {
    throw new InputError(`A worktree needs a Git repository at ${folder}. ${messageOf(error)}`);
  });
  if (config.fetch) await requireUpstream(git, folder, config.fetch);
  if (branch === undefined) return;
  const name = jobBranchName(branch, '', Date.now());
  const isValid = (await git.tryText(folder, ['check-ref-format', `refs/heads/${name}`])) !== undefined;
  if (!isValid || name.startsWith('-'))
    throw new InputError(`Git allows no branch whose name begins with “${branch}”.`);
}
