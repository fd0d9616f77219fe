import { parse } from 'node:path';
import type { Services } from '../../services/create-services';
import { findProfiles } from '../../services/gate';
import { escapeIcons } from '../ui/escape';
import { separator } from '../ui/wizard';
import { ask, askPlan, askProfile, type NewProfile } from './start-questions';

/** `here` is the folder itself, which may be a worktree that a person made. */
export type RunPlace = 'here' | 'worktree' | 'attempts';

export interface RunSetup {
  readonly place: RunPlace;
  /** A path, or a profile that is not saved yet. */
  readonly profile: string | NewProfile;
  readonly templatePath?: string;
}

/** In a repository, one question whose first answer is a worktree. Elsewhere, the profile and then the plan. */
export async function askRunSetup(services: Services, folder: string): Promise<RunSetup | undefined> {
  if (await services.results.canUseWorktree(folder)) {
    const [only, ...others] = await findProfiles(folder);
    const profile = only !== undefined && others.length === 0 ? only : await askProfile(services, folder);
    return profile === undefined ? undefined : askPlace(folder, { profile });
  }
  const profile = await askProfile(services, folder);
  if (profile === undefined) return undefined;
  const plan = await askPlan(folder, typeof profile !== 'string');
  return plan && { place: 'here', profile, ...plan };
}

function askPlace(folder: string, setup: Omit<RunSetup, 'place'>): Promise<RunSetup | undefined> {
  const { profile, templatePath } = setup;
  const nameOf = (path: string): string => escapeIcons(parse(path).name);
  return ask.pick<RunSetup>('Where should Codex work?', [
    {
      label: '$(worktree) In a worktree',
      detail: 'Your files stay as they are. Afterwards you apply the work, or make it a branch.',
      choose: () => ({ ...setup, place: 'worktree' }),
    },
    {
      label: '$(layers) Several attempts…',
      detail: 'Each in a worktree of its own. The gate chooses the best.',
      choose: () => ({ ...setup, place: 'attempts' }),
    },
    {
      label: '$(folder) In this checkout',
      detail: 'Codex edits your files, with your uncommitted changes.',
      choose: () => ({ ...setup, place: 'here' }),
    },
    separator('Change'),
    {
      label: '$(beaker) Profile',
      description: typeof profile === 'string' ? nameOf(profile) : 'the proposed checks',
      choose: async () => askPlace(folder, { ...setup, profile: (await ask.profile(folder)) ?? profile }),
    },
    {
      label: '$(checklist) Tasks',
      description: templatePath === undefined ? 'Codex plans them' : nameOf(templatePath),
      choose: async () =>
        askPlace(folder, { profile, ...((await askPlan(folder, false)) ?? { templatePath }) }),
    },
  ]);
}
