import { isBusy } from '../../../shared/conversation';
import type { Turn } from '../../../shared/transcript';
import type { Conversation, Conversations } from '../../conversations';
import type { Runs } from '../../gate';
import { Emitter } from '../../platform/events';

/** Notifies when a conversation that this process runs becomes idle after a successful turn. */
export class TurnFinishedNotifier {
  private readonly finished = new Emitter<Conversation>();

  /** Fires once, however many turns a queue or a goal took. A gated run reports its own outcome instead. */
  readonly onFinish = this.finished.event;

  constructor(
    conversations: Pick<Conversations, 'onOpen'>,
    private readonly runs: Pick<Runs, 'list'>,
  ) {
    conversations.onOpen((conversation) => this.watch(conversation));
  }

  private watch(conversation: Conversation): void {
    // History and subagents produce no `turnStarted`.
    let pendingTurnId: string | undefined;
    conversation.onPatch((patch) => {
      if (patch.op === 'turnStarted' && conversation.isLoadedHere) pendingTurnId = patch.turn.id;
      if (patch.op !== 'state' || pendingTurnId === undefined || isBusy(patch.state)) return;
      const turn = conversation.transcript.turn(pendingTurnId);
      if (turn?.status === 'running') return;
      pendingTurnId = undefined;
      if (turn?.status === 'completed') void this.notify(conversation, turn);
    });
  }

  private async notify(conversation: Conversation, { items }: Turn): Promise<void> {
    const isFromUser = items.some((item) => item.kind === 'user' && !item.origin);
    const runs = isFromUser ? [] : await this.runs.list([conversation.state.folder]).catch(() => []);
    const belongsToRun = runs.some(({ conversationId }) => conversationId === conversation.id);
    if (!belongsToRun) this.finished.fire(conversation);
  }
}
