import { parse } from 'node:path';
import type { Codex } from '../../services/codex/setup';
import type { Git } from '../../services/platform/git/git';
import { headCommit } from '../../services/platform/git/repository';
import { accessChoice } from '../../shared/access-choices';
import type { Access } from '../../shared/conversation';
import { DEFAULT_BRANCH_PREFIX, type JobConfig } from '../../shared/monitors';
import { ON_APPROVAL, type OnApproval } from '../../shared/prompts';
import { describeJobEnding } from '../../shared/schedules';
import { escapeIcons } from '../ui/escape';
import { fieldFactory, ifSet, required, type PickItem, type Wizard, type WizardField } from '../ui/wizard';

const DEFAULT_MODEL = 'As Codex is configured';
const APPROVAL_LABELS: Readonly<Record<OnApproval, string>> = {
  wait: 'Wait for your answer',
  decline: 'Decline, and go on',
  stop: 'Stop the work',
};

/** Proposes a worktree wherever Git can make one. A job that only reads needs none, and should see uncommitted work. */
export async function proposeJob(git: Git, folder: string, access: Access = 'default'): Promise<JobConfig> {
  const hasCommit = (await headCommit(git, folder).catch(() => undefined)) !== undefined;
  return { access, worktree: hasCommit && access !== 'read-only' };
}

/** Without a profile, the settings of a gated run go too. */
export function withProfile(work: JobConfig, profile: string | undefined): JobConfig {
  const { model, effort, access, worktree, fetch, onApproval } = work;
  return profile ? { ...work, profile } : { model, effort, access, worktree, fetch, onApproval };
}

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
      change: async () => ifSet(await ask.profile(folder, [noProfile]), (path) => withProfile(work, path)),
    },
    {
      icon: 'git-branch',
      name: 'Worktree',
      value: work.worktree ? 'A new one each time' : 'None: it works in the folder itself',
      change: () => ({
        ...work,
        worktree: !work.worktree,
        fetch: undefined,
        branch: undefined,
        pullRequest: undefined,
      }),
    },
    ...(work.worktree ? [startField(work)] : []),
    ...(work.profile ? gateFields(ask, work) : []),
    fieldFactory(work)(
      'onApproval',
      { icon: 'question', name: 'Approvals', value: APPROVAL_LABELS[work.onApproval ?? 'wait'] },
      () =>
        ask.pick(
          'What should happen when Codex asks?',
          ON_APPROVAL.map((each) => ({ label: APPROVAL_LABELS[each], choose: () => each })),
        ),
    ),
  ];
}

function startField(work: JobConfig): WizardField<JobConfig> {
  return {
    icon: 'git-fetch',
    name: 'Starts from',
    value: work.fetch
      ? `The remote’s newest commit of ${work.fetch === true ? 'this branch' : work.fetch}, fetched each time`
      : 'Your last commit',
    change: () => ({ ...work, fetch: !work.fetch }),
  };
}

function gateFields(ask: Wizard, work: JobConfig): WizardField<JobConfig>[] {
  const { allowExistingFailures, requireProof, review = true } = work;
  const ending = describeJobEnding(work);
  return [
    {
      icon: 'git-pull-request-draft',
      name: 'After a pass',
      value: ending ? `Make ${ending}` : 'Leave the work for you',
      change: () => askEnding(ask, work),
    },
    {
      icon: 'error',
      name: 'Existing failures',
      value: allowExistingFailures ? 'May stay' : 'Must be fixed',
      change: () => ({ ...work, allowExistingFailures: !allowExistingFailures }),
    },
    {
      icon: 'verified',
      name: 'Proof',
      value: requireProof ? 'Required' : 'Not required',
      change: () => ({ ...work, requireProof: !requireProof }),
    },
    {
      icon: 'eye',
      name: 'Reviewer',
      value: review ? 'On' : 'Off',
      change: () => ({ ...work, review: !review }),
    },
  ];
}

function askEnding(ask: Wizard, work: JobConfig): Promise<JobConfig | undefined> {
  const question = {
    prompt: 'How should each branch’s name begin? The date and an id are added.',
    value: work.branch ?? DEFAULT_BRANCH_PREFIX,
    validate: required('A branch needs a name.'),
  };
  const inBranch = (pullRequest: boolean) => async (): Promise<JobConfig | undefined> =>
    ifSet(await ask.text(question), (branch) => ({ ...work, worktree: true, branch, pullRequest }));
  return ask.pick('What should become of a run that passes?', [
    {
      label: '$(inbox) Leave it for you',
      choose: () => ({ ...work, branch: undefined, pullRequest: undefined }),
    },
    { label: '$(git-branch) A new branch', description: 'nothing is pushed', choose: inBranch(false) },
    {
      label: '$(git-pull-request-draft) A draft pull request',
      description: 'pushes each branch without asking',
      choose: inBranch(true),
    },
  ]);
}
