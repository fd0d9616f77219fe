import type { DeliveryRecord } from '../../shared/monitors';
import type { Conversations } from '../conversations/conversations';
import { progressOf, type Progress } from '../conversations/progress';
import type { Servers } from '../servers/servers';
import type { Work } from '../work/work';

/** Where a delivery went, and under which id if that is not its own. */
export type Sent = Pick<DeliveryRecord, 'id' | 'workId' | 'conversationId' | 'threadId' | 'endpoint'> & {
  readonly messageId?: string;
};

/** The work that a delivery started, wherever it went. The monitor may have another target by now. */
export class DeliveryWork {
  constructor(
    private readonly work: Work,
    private readonly conversations: Conversations,
    private readonly servers: Servers,
  ) {}

  /** Nothing if it cannot be known, as when another's server has gone. */
  async progress(sent: Sent): Promise<Progress | undefined> {
    const { id, messageId = id, workId, conversationId, threadId, endpoint } = sent;
    const ofWork = workId === undefined ? undefined : await this.work.progressOf(workId);
    if (ofWork) return ofWork;
    if (conversationId) {
      const progress = await this.conversations.get(conversationId)?.progressOf(workId ?? messageId);
      return progress ?? progressOf([], messageId);
    }
    if (!threadId || !endpoint) return undefined;
    const turns = await this.servers
      .visit(endpoint, (guest) => guest.turnsFrom(threadId, messageId))
      .catch(() => []);
    return turns.length > 0 ? progressOf(turns, messageId) : undefined;
  }

  /** Goes on with it where it stands. False if only sending its message again can. */
  async resume({ workId, conversationId, threadId, endpoint }: Sent, canContinue = false): Promise<boolean> {
    if (workId !== undefined) return this.work.retry(workId);
    if (!canContinue) return false;
    const conversation = this.conversations.get(conversationId ?? '');
    if (conversation) return conversation.retryTurn().then(() => true);
    if (!threadId || !endpoint) return false;
    return this.servers.visit(endpoint, (guest) => guest.retry(threadId));
  }
}
