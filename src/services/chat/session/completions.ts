import { isAtWork, type ConversationState } from '../../../shared/conversation';
import type { Turn } from '../../../shared/transcript';
import { Emitter } from '../../platform/events';
import type { Runs } from '../../gate/api';
import type { Conversation } from '../../conversations/conversation';
import type { Conversations } from '../../conversations/conversations';

/** Notifies when a conversation that this process runs becomes idle after a successful turn. */
export class Completions {
  private readonly finished = new Emitter<Conversation>();

  /** Fires once, however many turns a queue or a goal took. A gated run reports its own outcome instead. */
  readonly onFinish = this.finished.event;

  constructor(
    conversations: Pick<Conversations, 'onOpen'>,
    private readonly runs: Pick<Runs, 'list'>,
  ) {
    conversations.onOpen((conversation) => this.follow(conversation));
  }

  private follow(conversation: Conversation): void {
    // Only the owning window gets `turnStarted`. History, other windows and subagents do not produce it.
    let untoldId: string | undefined;
    conversation.onPatch((patch) => {
      if (patch.op === 'turnStarted') untoldId = patch.turn.id;
      if (patch.op !== 'state' || untoldId === undefined || goesOn(patch.state)) return;
      const turn = conversation.transcript.turn(untoldId);
      if (turn?.status === 'running') return;
      untoldId = undefined;
      if (turn?.status === 'completed') void this.tell(conversation, turn);
    });
  }

  private async tell(conversation: Conversation, { items }: Turn): Promise<void> {
    const isTyped = items.some((item) => item.kind === 'user' && !item.origin);
    const runs = isTyped ? [] : await this.runs.list([conversation.state.folder]).catch(() => []);
    const isOfRun = runs.some(({ conversationId }) => conversationId === conversation.id);
    if (!isOfRun) this.finished.fire(conversation);
  }
}

function goesOn({ activity, pending, goal }: ConversationState): boolean {
  const next = pending.find(({ state }) => state !== 'paused' && state !== 'failed');
  return isAtWork(activity) || goal?.status === 'active' || (next !== undefined && next.state !== 'editing');
}
