import type { ConversationState } from '../../../shared/conversation';
import type { ConversationFeature } from '../core/feature';
import type { OpenPrompts } from '../core/open-prompts';
import type { OutboxReader } from '../store/outbox';
import type { TranscriptModel } from '../transcript/transcript-model';

const MAX_WAIT_MS = 3_600_000;
const WHY = 'It was declined, since nobody answered for an hour and other events were waiting.';

/**
 * A conversation takes no event while a prompt is open. So a prompt that one event led to is declined in the end, if
 * it holds up others. A prompt in a turn of the user's own waits for as long as it takes.
 */
export class OverduePrompts implements ConversationFeature {
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly prompts: OpenPrompts,
    private readonly outbox: OutboxReader,
    private readonly transcript: TranscriptModel,
  ) {}

  onStateChange({ prompts: [oldest], pending, ownedBy }: ConversationState): void {
    clearTimeout(this.timer);
    if (oldest?.at === undefined || ownedBy !== undefined) return;
    const holdsEvents = pending.some(({ origin }) => origin?.event);
    if (!holdsEvents || !this.outbox.payloadOf(this.transcript.lastMessageId ?? '')?.origin?.event) return;
    const decline = (): void => this.prompts.declineUnanswered(oldest.id, WHY);
    this.timer = setTimeout(decline, Math.max(0, oldest.at + MAX_WAIT_MS - Date.now())).unref();
  }
}
