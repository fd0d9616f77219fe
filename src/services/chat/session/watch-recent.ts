import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../../shared/errors';
import { recentConversations, type RecentConversation } from '../../../shared/recent';
import type { Conversation, History } from '../../conversations';
import type { Disposable } from '../../platform/events';
import type { Log } from '../../platform/log';
import { SerialQueue } from '../../platform/serial-queue';

/** Calls `listener` with the latest other conversations of the project, for as long as this one has no message. */
export function watchRecent(
  history: History,
  conversation: Conversation,
  log: Log,
  listener: (recent: readonly RecentConversation[]) => void,
): Disposable {
  let isWatching = true;
  let last: RecentConversation[] | undefined;
  const refresh = new SerialQueue().coalesce(async () => {
    if (!isWatching || conversation.state.title !== '') return;
    const recent = recentConversations((await history.list('active')).entries, conversation.state);
    if (isWatching && !isDeepStrictEqual(recent, last)) listener(recent);
    last = recent;
  });
  const update = (): void =>
    void refresh().catch((error: unknown) => log.warn(`History could not be read: ${messageOf(error)}`));

  const changes = history.onChange(update);
  update();
  return {
    dispose() {
      isWatching = false;
      changes.dispose();
    },
  };
}
