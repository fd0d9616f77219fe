import type { Conversation } from '../../services/conversations';

export interface ReviewChats {
  readonly current: Conversation;
  reveal(conversation: Conversation): Promise<void>;
}
