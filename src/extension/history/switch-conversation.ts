import type { History } from '../../services/conversations';
import type { ChatViews } from '../chat/chat-views';
import { searchHistory } from './search-history';

/** What a chat or the key passes. The palette and the views' toolbars pass nothing. */
export interface SwitchArgs {
  readonly conversationId?: string;
  readonly entryId?: string;
  /** The key does not know its chat, and means the one that was used last. */
  readonly inPlace?: boolean;
}

/** A chat that asks gets the other conversation in its own place. Otherwise it opens in the side bar. */
export async function switchConversation(
  history: History,
  chats: ChatViews,
  args?: SwitchArgs,
): Promise<void> {
  const entry = args?.entryId
    ? (await history.list('active')).entries.find(({ id }) => id === args.entryId)
    : await searchHistory(history, chats.resolve(args).state);
  if (!entry && args?.entryId) throw new Error('That conversation is no longer in History.');
  if (!entry) return;
  const next = chats.resolve({ entry: entry.matchedVersion ?? entry });
  await (args?.conversationId || args?.inPlace ? chats.switchTo(next) : chats.reveal(next));
}
