import { parseEndpoint } from '../../../services/codex/protocol';
import type { Services } from '../../../services/create-services';
import { formatNumber } from '../../../shared/format';
import type { SourceConfig } from '../../../shared/monitor-sources';
import type { TargetConfig } from '../../../shared/monitors';
import type { ChatViews } from '../../chat/chat-views';
import { searchHistory } from '../../history/search-history';
import { escapeIcons } from '../../ui/escape';
import {
  ifSet,
  nestFields,
  validatorFor,
  type PickItem,
  type Wizard,
  type WizardField,
} from '../../ui/wizard';
import { jobFields, proposeJob, withProfile } from '../job-fields';

type JobTargetConfig = Extract<TargetConfig, { kind: 'work' }>;

const MAX_CONCURRENT = 20;
/** Caps the daily cost of a source that floods us with events, unless the user raises the limit. */
const DEFAULT_DAILY_TOKENS = 2_000_000;

export function describeMonitorTarget(target: TargetConfig, { conversations }: Services): string {
  if (target.kind === 'work')
    return `A ${target.work.profile ? 'gated run' : 'new conversation'} for each event`;
  if (target.kind === 'conversation') {
    const title = conversations.get(target.conversationId)?.state.title;
    if (title === undefined) return 'A conversation that is gone';
    return title ? `Conversation “${title}”` : 'A conversation of its own';
  }
  const thread = target.threadId ? `Thread ${target.threadId}` : 'The folder’s open thread';
  return typeof target.server === 'string' ? thread : `${thread} on ${target.server.endpoint}`;
}

export class TargetQuestions {
  constructor(
    private readonly ask: Wizard,
    private readonly services: Services,
    private readonly chats: ChatViews,
    private readonly folder: string,
    private readonly source: SourceConfig,
  ) {}

  async target(previous?: TargetConfig): Promise<TargetConfig | undefined> {
    const { conversations, history } = this.services;
    const into = ({ id }: { readonly id: string }): TargetConfig => ({
      kind: 'conversation',
      conversationId: id,
    });
    const defaults: JobTargetConfig = {
      kind: 'work',
      // The editor reports on the files as they are now, and a worktree has only the last commit.
      work:
        this.source.kind === 'editor'
          ? { access: 'default' }
          : await proposeJob(this.services.git, this.folder),
      maxConcurrent: 1,
      dailyTokens: DEFAULT_DAILY_TOKENS,
    };
    const base = previous?.kind === 'work' ? previous : defaults;
    const jobTarget = (profile?: string): TargetConfig => ({
      ...base,
      work: withProfile(base.work, profile),
    });
    const { current } = this.chats;
    const currentChoice = {
      label: '$(comment-discussion) This conversation',
      description: escapeIcons(current.state.title),
      choose: () => into(current),
    };
    return this.ask.pick('Where should the events go?', [
      {
        label: '$(add) A conversation of its own',
        description: 'one for all events',
        choose: () => into(conversations.create(this.folder)),
      },
      ...(current.state.title ? [currentChoice] : []),
      {
        label: '$(history) Another conversation…',
        choose: async () =>
          ifSet(await searchHistory(history), (entry) => into(conversations.openFromHistory(entry))),
      },
      { label: '$(layers) A new conversation for each event', choose: () => jobTarget() },
      {
        label: '$(verified) A gated run for each event…',
        description: 'works until the checks pass',
        choose: async () => ifSet(await this.ask.profile(this.folder), jobTarget),
      },
      {
        label: '$(remote) A thread of another Codex…',
        description: 'in a terminal or the Codex app',
        choose: () => this.ask.pick('Which thread?', this.threads()),
      },
    ]);
  }

  fields(target: TargetConfig): WizardField<TargetConfig>[] {
    const value = describeMonitorTarget(target, this.services);
    const targetField = { icon: 'arrow-right', name: 'Target', value, change: () => this.target(target) };
    return target.kind === 'work' ? [targetField, ...this.jobTargetFields(target)] : [targetField];
  }

  private jobTargetFields(target: JobTargetConfig): WizardField<TargetConfig>[] {
    const { ask, folder, services } = this;
    const { work, maxConcurrent, dailyTokens } = target;
    const askLimit = (): Promise<number | undefined> =>
      ask.wholeNumber('How many may run at once?', maxConcurrent, 1, MAX_CONCURRENT);
    const budgetPrompt = 'After how many tokens in a day should no more work start? 0 is no limit.';
    const askBudget = (): Promise<number | undefined> =>
      ask.wholeNumber(budgetPrompt, dailyTokens ?? 0, 0, 1e12);
    const workFields = jobFields(ask, folder, work, () => services.codex);
    return [
      ...nestFields(workFields, (work) => ({ ...target, work })),
      {
        icon: 'layers',
        name: 'At once',
        value: `At most ${maxConcurrent}`,
        change: async () => ifSet(await askLimit(), (maxConcurrent) => ({ ...target, maxConcurrent })),
      },
      {
        icon: 'dashboard',
        name: 'Daily budget',
        value: dailyTokens ? `${formatNumber(dailyTokens)} tokens` : 'No limit',
        change: async () =>
          ifSet(await askBudget(), (tokens) => ({ ...target, dailyTokens: tokens || undefined })),
      },
    ];
  }

  private async threads(): Promise<PickItem<TargetConfig>[]> {
    const { threads } = await this.services.externalServers.search({ server: 'auto', folder: this.folder });
    const question = {
      prompt: 'The server’s address',
      placeHolder: 'ws://127.0.0.1:PORT or unix://PATH',
      validate: validatorFor(parseEndpoint),
    };
    return [
      ...threads
        .filter(({ endpoint }) => endpoint !== 'managed')
        .map(({ threadId, title, endpoint }): PickItem<TargetConfig> => ({
          label: escapeIcons(title || threadId),
          description: escapeIcons(endpoint),
          choose: () => ({ kind: 'thread', server: 'auto', threadId }),
        })),
      {
        label: '$(search) Whichever thread is open in this folder',
        description: 'events wait until there is exactly one',
        choose: () => ({ kind: 'thread', server: 'auto' }),
      },
      {
        label: '$(plug) The folder’s thread on a certain server…',
        choose: async () =>
          ifSet(await this.ask.text(question), (endpoint) => ({ kind: 'thread', server: { endpoint } })),
      },
    ];
  }
}
