import type { Conversation } from '../../services/conversations/conversation';

export interface ReviewChats {
  readonly current: Conversation;
  reveal(conversation: Conversation): Promise<void>;
}
