import { approvalId, type Answer, type PendingApproval } from '../../shared/prompts';
import { Emitter, type Event } from '../platform/events';
import { InputError } from '../platform/input-error';
import type { FromPlatform } from '../platform/platform';
import type { Conversations } from './conversations';
import { conversationLeaseName } from './core/thread-ownership';
import type { ApprovalRules } from './store/approval-rules';
import { ConversationStore } from './store/conversation-store';

export interface ApprovalsParts extends FromPlatform<'database' | 'leases' | 'peers'> {
  readonly home: string;
  readonly conversations: Conversations;
  readonly rules: ApprovalRules;
  /** Fires when any process changes the activity of a conversation in this home. */
  readonly onActivity: Event<unknown>;
}

/** The prompts that wait for a person, in every process and every Codex home. */
export class Approvals {
  private readonly changed = new Emitter<void>();
  private lastIds?: string;

  /** The result of `list` may have changed. */
  readonly onChange = this.changed.event;
  /** Only an answer adds one. */
  readonly rules: Pick<ApprovalRules, 'list' | 'remove'>;

  constructor(private readonly parts: ApprovalsParts) {
    this.rules = parts.rules;
    const check = (): void => {
      const ids = String(this.homes().flatMap((home) => this.stored(home).map(({ id }) => id)));
      if (ids !== this.lastIds) this.changed.fire();
      this.lastIds = ids;
    };
    parts.onActivity(check);
    parts.peers.onPeerExit(() => this.changed.fire());
  }

  /** Oldest first. Needs no Codex. */
  async list(): Promise<PendingApproval[]> {
    const lists = await Promise.all(this.homes().map((home) => this.listIn(home)));
    return lists.flat().sort((a, b) => a.at - b.at);
  }

  /** Throws an `InputError` unless it waits. */
  async get(id: string): Promise<PendingApproval> {
    return (await this.find(id)).approval;
  }

  /** Resolves once Codex has been given this answer. Throws an `InputError` if another answer came first. */
  async answer(id: string, answer: Answer): Promise<void> {
    const { conversations, leases, peers } = this.parts;
    const { home, approval } = await this.find(id);
    const { conversationId } = approval;
    const promptId = approval.prompt.id;
    const owner = await leases.otherOwner(conversationLeaseName(home, conversationId));
    const isTaken = owner
      ? await peers.request(owner, { type: 'answer', home, conversationId, promptId, answer })
      : await conversations.get(conversationId)?.answer(promptId, answer);
    if (!isTaken) throw notWaitingError(id);
  }

  private homes(): string[] {
    return ConversationStore.homesWithPrompts(this.parts.database);
  }

  private async find(id: string): Promise<{ home: string; approval: PendingApproval }> {
    for (const home of this.homes()) {
      const approval = (await this.listIn(home)).find((each) => each.id === id);
      if (approval) return { home, approval };
    }
    throw notWaitingError(id);
  }

  /** A process that is killed leaves its prompts stored. */
  private async listIn(home: string): Promise<PendingApproval[]> {
    const stored = this.stored(home);
    const hasOwner = await Promise.all(
      stored.map(({ conversationId }) =>
        this.parts.leases.isOwned(conversationLeaseName(home, conversationId)),
      ),
    );
    return stored.filter((_, index) => hasOwner[index]);
  }

  private stored(home: string): PendingApproval[] {
    return new ConversationStore(this.parts.database, home)
      .waiting()
      .flatMap(({ id: conversationId, folder, title, variables, prompts, updatedAt }) =>
        prompts.map((prompt) => {
          return {
            id: approvalId(prompt),
            conversationId,
            folder,
            title,
            isFromEvent: variables !== undefined,
            isInOtherHome: home !== this.parts.home,
            prompt,
            at: prompt.at ?? updatedAt,
          };
        }),
      );
  }
}

function notWaitingError(id: string): InputError {
  return new InputError(
    `No request with the id ${id} is waiting. It may have been answered, or its work has stopped. "wheelhouse inbox" lists what waits.`,
  );
}
