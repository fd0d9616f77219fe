import { parseEndpoint } from '../../../services/codex/protocol/endpoint';
import type { Services } from '../../../services/create-services';
import { formatNumber } from '../../../shared/format';
import type { TargetConfig, WorkConfig } from '../../../shared/monitors';
import type { ChatViews } from '../../chat/chat-views';
import { searchHistory } from '../../history/search';
import { plainLabel } from '../../ui/plain-text';
import { faultOf, fieldsWithin, given, type Choice, type Field, type Questions } from '../../ui/questions';
import { workFields } from '../work-fields';

type WorkTarget = Extract<TargetConfig, { kind: 'work' }>;

const MAX_CONCURRENT = 20;
/** Caps the daily cost of a source that floods us with events, unless the user raises the limit. */
const USUAL_DAILY_TOKENS = 2_000_000;

export function describeTarget(target: TargetConfig, { conversations }: Services): string {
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
    private readonly ask: Questions,
    private readonly services: Services,
    private readonly chats: ChatViews,
    private readonly folder: string,
  ) {}

  target(now?: TargetConfig): Promise<TargetConfig | undefined> {
    const { conversations, history } = this.services;
    const into = ({ id }: { readonly id: string }): TargetConfig => ({
      kind: 'conversation',
      conversationId: id,
    });
    const usual: WorkTarget = {
      kind: 'work',
      work: { access: 'default' },
      maxConcurrent: 1,
      dailyTokens: USUAL_DAILY_TOKENS,
    };
    const base = now?.kind === 'work' ? now : usual;
    const working = (profile?: string): TargetConfig => ({ ...base, work: { ...base.work, profile } });
    const { current } = this.chats;
    const inSight = {
      label: '$(comment-discussion) This conversation',
      description: plainLabel(current.state.title),
      choose: () => into(current),
    };
    return this.ask.pick('Where should the events go?', [
      {
        label: '$(add) A conversation of its own',
        description: 'one for all events',
        choose: () => into(conversations.create(this.folder)),
      },
      ...(current.state.title ? [inSight] : []),
      {
        label: '$(history) Another conversation…',
        choose: async () => given(await searchHistory(history), (entry) => into(conversations.adopt(entry))),
      },
      { label: '$(layers) A new conversation for each event', choose: () => working() },
      {
        label: '$(verified) A gated run for each event…',
        description: 'works until the checks pass',
        choose: async () => given(await this.ask.profile(this.folder), working),
      },
      {
        label: '$(remote) A thread of another Codex…',
        description: 'in a terminal or the Codex app',
        choose: () => this.ask.pick('Which thread?', this.threads()),
      },
    ]);
  }

  fields(target: TargetConfig): Field<TargetConfig>[] {
    const value = describeTarget(target, this.services);
    const where = { icon: 'arrow-right', name: 'Target', value, change: () => this.target(target) };
    return target.kind === 'work' ? [where, ...this.workFields(target)] : [where];
  }

  private workFields(target: WorkTarget): Field<TargetConfig>[] {
    const { ask, folder, services } = this;
    const { work, maxConcurrent, dailyTokens } = target;
    const cap = (): Promise<number | undefined> =>
      ask.wholeNumber('How many may run at once?', maxConcurrent, 1, MAX_CONCURRENT);
    const budget = (): Promise<number | undefined> =>
      ask.wholeNumber(
        'After how many tokens in a day should no more work start? 0 is no limit.',
        dailyTokens ?? 0,
        0,
        1e12,
      );
    return [
      ...fieldsWithin(
        workFields(ask, folder, work, () => services.codex),
        (work: WorkConfig) => ({ ...target, work }),
      ),
      {
        icon: 'layers',
        name: 'At once',
        value: `At most ${maxConcurrent}`,
        change: async () => given(await cap(), (maxConcurrent) => ({ ...target, maxConcurrent })),
      },
      {
        icon: 'dashboard',
        name: 'Daily budget',
        value: dailyTokens ? `${formatNumber(dailyTokens)} tokens` : 'No limit',
        change: async () =>
          given(await budget(), (tokens) => ({ ...target, dailyTokens: tokens || undefined })),
      },
    ];
  }

  private async threads(): Promise<Choice<TargetConfig>[]> {
    const { threads } = await this.services.servers.search({ server: 'auto', folder: this.folder });
    const question = {
      prompt: 'The server’s address',
      placeHolder: 'ws://127.0.0.1:PORT or unix://PATH',
      validate: faultOf(parseEndpoint),
    };
    return [
      ...threads
        .filter(({ endpoint }) => endpoint !== 'managed')
        .map(({ threadId, title, endpoint }): Choice<TargetConfig> => ({
          label: plainLabel(title || threadId),
          description: plainLabel(endpoint),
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
          given(await this.ask.text(question), (endpoint) => ({ kind: 'thread', server: { endpoint } })),
      },
    ];
  }
}
