import type { Conversation } from '../../services/conversations/conversation';

export interface Chats {
  readonly current: Conversation;
  reveal(conversation: Conversation): Promise<void>;
}
