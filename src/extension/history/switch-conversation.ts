import type { History } from '../../services/conversations';
import type { HistoryEntry } from '../../shared/history';
import type { ChatViews } from '../chat/chat-views';
import { pickFromChat } from '../chat/picker-focus';
import { searchHistory } from './search-history';

/** What a chat passes. The key, the palette and the views' toolbars pass nothing. */
export interface SwitchArgs {
  readonly conversationId?: string;
  readonly entryId?: string;
}

/** A chat that asks, or has the focus, gets the other conversation in its own place. Otherwise it opens in the side bar. */
export async function switchConversation(
  history: History,
  chats: ChatViews,
  args?: SwitchArgs,
): Promise<void> {
  const isFromChat = args?.conversationId !== undefined || chats.markFocusedUsed();
  const search = (): Promise<HistoryEntry | undefined> => searchHistory(history, chats.resolve(args).state);
  const entry = args?.entryId
    ? (await history.list('active')).entries.find(({ id }) => id === args.entryId)
    : await (isFromChat ? pickFromChat(search) : search());
  if (!entry && args?.entryId) throw new Error('That conversation is no longer in History.');
  if (!entry) return;
  const next = chats.resolve({ entry: entry.matchedVersion ?? entry });
  await (isFromChat ? chats.switchTo(next) : chats.reveal(next));
}
