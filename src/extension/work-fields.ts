import { parse } from 'node:path';
import { ACCESS_CHOICES, ACCESS_ICONS } from '../shared/access-choices';
import type { WorkConfig } from '../shared/monitors';
import type { Model } from '../shared/setup';
import { plainLabel } from './plain-text';
import { given, type Choice, type Field, type Questions } from './questions';

const DEFAULT_MODEL = 'As Codex is configured';

/** How work that starts by itself is done. `models` is called only when the user asks for them. */
export function workFields(
  ask: Questions,
  folder: string,
  work: WorkConfig,
  models: () => Promise<readonly Model[]>,
): Field<WorkConfig>[] {
  const accesses = ACCESS_CHOICES.map(({ id, label, description }) => ({
    label: `$(${ACCESS_ICONS[id]}) ${label}`,
    description,
    choose: () => ({ ...work, access: id }),
  }));
  const withModel = (label: string, model?: string): Choice<WorkConfig> => ({
    label: plainLabel(label),
    choose: () => ({ ...work, model, effort: undefined }),
  });
  const noProfile = {
    label: '$(comment-discussion) None',
    description: 'a plain conversation',
    choose: () => '',
  };
  return [
    {
      icon: ACCESS_ICONS[work.access],
      name: 'Access',
      value: ACCESS_CHOICES.find(({ id }) => id === work.access)?.label ?? work.access,
      change: () => ask.pick('What may Codex do without asking?', accesses),
    },
    {
      icon: 'sparkle',
      name: 'Model',
      value: work.model ?? DEFAULT_MODEL,
      change: () =>
        ask.pick(
          'Which model?',
          models().then((all) => [withModel(DEFAULT_MODEL), ...all.map(({ id }) => withModel(id, id))]),
        ),
    },
    {
      icon: 'beaker',
      name: 'Profile',
      value: work.profile ? `${parse(work.profile).name}, whose checks run with your rights` : 'None',
      change: async () =>
        given(await ask.profile(folder, [noProfile]), (path) => ({ ...work, profile: path || undefined })),
    },
    {
      icon: 'git-branch',
      name: 'Worktree',
      value: work.worktree ? 'A new one each time' : 'None: it works in the folder itself',
      change: () => ({ ...work, worktree: !work.worktree }),
    },
  ];
}
