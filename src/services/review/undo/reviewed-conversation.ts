import type { ConversationState } from '../../../shared/conversation';
import type { Turn } from '../../../shared/transcript';

export interface ReviewedConversation {
  readonly id: string;
  readonly state: Pick<ConversationState, 'folder' | 'activity'>;
  readonly transcript: Record<'turn' | 'turnAfter', (turnId: string) => Turn | undefined>;
  readonly rewind: {
    /** Rewinds to before the turn, and resolves with the id of the previous thread. */
    before(turnId: string, editedText?: string): Promise<string>;
    returnTo(threadId: string): Promise<void>;
  };
  settled(): Promise<void>;
}

export interface ReviewedConversations {
  get(conversationId: string): ReviewedConversation | undefined;
}
