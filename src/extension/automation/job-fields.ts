import { parse } from 'node:path';
import type { Codex } from '../../services/codex/setup';
import { accessChoice } from '../../shared/access-choices';
import type { JobConfig } from '../../shared/monitors';
import { escapeIcons } from '../ui/escape';
import { ifSet, type PickItem, type Wizard, type WizardField } from '../ui/wizard';

const DEFAULT_MODEL = 'As Codex is configured';

/** The settings of an automated job. Codex starts only when the user opens the list of models or access modes. */
export function jobFields(
  ask: Wizard,
  folder: string,
  work: JobConfig,
  codex: () => Codex,
): WizardField<JobConfig>[] {
  const accessChoices = async (): Promise<PickItem<JobConfig>[]> => {
    const { choices } = await codex().policies.options(codex().server, folder);
    return [accessChoice('default'), ...choices].map(({ id, icon, label, description }) => ({
      label: `$(${icon}) ${escapeIcons(label)}`,
      description: escapeIcons(description),
      choose: () => ({ ...work, access: id }),
    }));
  };
  const withModel = (label: string, model?: string): PickItem<JobConfig> => ({
    label: escapeIcons(label),
    choose: () => ({ ...work, model, effort: undefined }),
  });
  const modelChoices = async (): Promise<PickItem<JobConfig>[]> => {
    const { models } = await codex().setup.settled();
    return [withModel(DEFAULT_MODEL), ...models.map(({ id }) => withModel(id, id))];
  };
  const noProfile = {
    label: '$(comment-discussion) None',
    description: 'a plain conversation',
    choose: () => '',
  };
  return [
    {
      icon: accessChoice(work.access).icon,
      name: 'Access',
      value: accessChoice(work.access).label,
      change: () => ask.pick('What may Codex do without asking?', accessChoices()),
    },
    {
      icon: 'sparkle',
      name: 'Model',
      value: work.model ?? DEFAULT_MODEL,
      change: () => ask.pick('Which model?', modelChoices()),
    },
    {
      icon: 'beaker',
      name: 'Profile',
      value: work.profile ? parse(work.profile).name : 'None',
      change: async () =>
        ifSet(await ask.profile(folder, [noProfile]), (path) => ({ ...work, profile: path || undefined })),
    },
    {
      icon: 'git-branch',
      name: 'Worktree',
      value: work.worktree ? 'A new one each time' : 'None: it works in the folder itself',
      change: () => ({ ...work, worktree: !work.worktree }),
    },
  ];
}
