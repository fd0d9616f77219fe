import type { Conversation } from '../../services/conversations/conversation';

/** What the review commands need of the chat views. */
export interface Chats {
  readonly current: Conversation;
  reveal(conversation: Conversation): Promise<void>;
}
