import { messageOf } from '../../../shared/errors';
import type { JobConfig } from '../../../shared/monitors';
import { loadProfile } from '../../gate/profiles';
import { requireFolder } from '../../platform/files/require-folder';
import type { Git } from '../../platform/git/git';
import { requireRepository } from '../../platform/git/repository';
import { InputError } from '../../platform/input-error';

/** Throws if a job with this configuration could not start in `folder`. */
export async function checkJob({ profile, worktree }: JobConfig, folder: string, git: Git): Promise<void> {
  await requireFolder(folder);
  if (profile) await loadProfile(profile);
  if (!worktree) return;
  await requireRepository(git, folder).catch((error: unknown) => {
    throw new InputError(`A worktree needs a Git repository at ${folder}. ${messageOf(error)}`);
  });
}
