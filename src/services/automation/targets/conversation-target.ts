import { existsSync } from 'node:fs';
import type { MonitorFinding } from '../../../shared/monitors';
import type { Conversations } from '../../conversations';
import { replacedFolderText } from '../../platform/files/folder-links';
import type { DeliveryAttempt, DeliveryReceipt, DeliveryTarget, EventBatch } from './target';

const GONE = 'The conversation no longer exists. Give the monitor another target.';
const GONE_FOR_HEARTBEAT = 'The conversation no longer exists. Remove the heartbeat, or add one to another.';

/** One of our conversations, reached through its outbox. */
export class ConversationTarget implements DeliveryTarget {
  constructor(
    private readonly conversations: Conversations,
    private readonly conversationId: string,
  ) {}

  async deliver(batch: EventBatch, attempt: DeliveryAttempt): Promise<DeliveryReceipt> {
    const { conversationId } = this;
    const conversation = this.conversations.get(conversationId);
    if (!conversation) throw new Error(batch.event ? GONE : GONE_FOR_HEARTBEAT);
    const outcome = await conversation.postAutomated(batch, attempt);
    return outcome === 'removed' ? { conversationId, removed: true } : { conversationId };
  }

  diagnose(): Promise<MonitorFinding[]> {
    const facts = { conversation: this.conversationId };
    return Promise.resolve([{ area: 'target', ...this.describeStatus(), facts }]);
  }

  async dispose(): Promise<void> {}

  private describeStatus(): Pick<MonitorFinding, 'status' | 'message'> {
    const state = this.conversations.get(this.conversationId)?.state;
    if (!state) return { status: 'error', message: GONE };
    const name = state.title
      ? `the conversation “${state.title}”`
      : 'a conversation that has no messages yet';
    if (!existsSync(state.folder) && state.project !== undefined)
      return { status: 'error', message: `The folder of ${name} no longer exists: ${state.folder}` };
    const replaced = replacedFolderText(state.folder);
    if (replaced) return { status: 'error', message: replaced };
    if (state.archived) return { status: 'warn', message: `Events wait until ${name} is restored.` };
    return { status: 'ok', message: `Events go to ${name}.` };
  }
}
