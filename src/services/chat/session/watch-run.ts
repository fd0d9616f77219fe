import { messageOf } from '../../../shared/errors';
import { runCard, type RunCard } from '../../../shared/run-card';
import type { Conversation } from '../../conversations';
import type { Runs } from '../../gate';
import type { Disposable } from '../../platform/events';
import type { Log } from '../../platform/log';
import { SerialQueue } from '../../platform/serial-queue';

/** Calls `listener` with the card of the conversation's newest run, if it has one, and whenever the card changes. */
export function watchRun(
  runs: Runs,
  { id, state }: Conversation,
  log: Log,
  listener: (card: RunCard) => void,
): Disposable {
  let isWatching = true;
  let lastKey = '';
  const refresh = new SerialQueue().coalesce(async () => {
    const all = isWatching ? await runs.list([state.folder]) : [];
    const stored = all.find(({ conversationId }) => conversationId === id);
    const run = stored && (await runs.compare(stored));
    if (!run || !isWatching) return;
    const card = runCard(run);
    const key = JSON.stringify(card);
    if (key !== lastKey) listener(card);
    lastKey = key;
  });
  const update = (): void =>
    void refresh().catch((error: unknown) => log.warn(`A run could not be read: ${messageOf(error)}`));

  const changes = runs.onChange(update);
  update();
  return {
    dispose() {
      isWatching = false;
      changes.dispose();
    },
  };
}
