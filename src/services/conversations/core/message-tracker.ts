import { isTurnActive } from '../../../shared/conversation';
import type { Turn } from '../../../shared/transcript';
import { RECONNECTING, type ThreadEvent, type ThreadHistory } from '../../codex/protocol';
import { progressOf, type TurnProgress } from '../transcript/turn-progress';
import type { DriverParts } from './turn-controller';

/** Tells any process what became of a message, whichever one runs its turn. */
export class MessageProgress {
  /** The running turn, while Codex tries to reach the model for it. */
  private reconnectingId?: string;

  constructor(
    private readonly parts: DriverParts,
    private readonly history: ThreadHistory,
  ) {
    parts.ownership.onEvent((event) => this.receive(event));
  }

  /** Nothing if Codex has not recorded it. */
  async of(messageId: string): Promise<TurnProgress | undefined> {
    const { stored, outbox, ownership } = this.parts;
    if (!outbox.payloadOf(messageId) || outbox.pending().some(({ id }) => id === messageId)) return undefined;
    const before = stored.read().activity;
    const isHeld = (ownership.thread ?? (await ownership.findOtherOwner())) !== undefined;
    const turns = await this.turnsFrom(messageId);
    const { activity, reconnecting, stoppedAt = 0, archived } = stored.read();
    const isBusy = isHeld && (isTurnActive(before) || isTurnActive(activity) || ownership.thread?.isBusy);
    const last = turns.at(-1);
    // Another process's running turn reads as interrupted.
    const runsElsewhere = isBusy && !ownership.thread && last?.status === 'interrupted';
    const progress = progressOf(
      runsElsewhere ? turns.with(-1, { ...last, status: 'running' }) : turns,
      messageId,
      { reconnecting, stoppedAt },
    );
    const { actions, canContinue, message } = progress;
    if (canContinue && isBusy) return { status: 'running', actions };
    if (canContinue && isHeld && activity === 'retrying')
      return { status: 'running', actions, outage: true, message };
    return {
      ...progress,
      canContinue: canContinue && !archived,
      actions: actions && { ...actions, isRunning: actions.isRunning && activity !== 'waiting' },
    };
  }

  /** The turn that holds the message, and those after it. */
  async turnsFrom(messageId: string): Promise<readonly Turn[]> {
    const { stored, ownership, transcript } = this.parts;
    const { threadId } = stored.read();
    const live = ownership.thread ? transcript.turnsFrom(messageId) : [];
    if (live.length > 0 || !threadId) return live;
    const turns = await this.history.turnsFrom(threadId, messageId);
    return turns.map((turn) => (ownership.thread && transcript.turn(turn.id)) ?? turn);
  }

  /** A turn that a person stops is not one that the model's absence has cut off. */
  noteStop(): void {
    const { stored, outbox } = this.parts;
    const stoppedAt = Date.now();
    outbox.eventually(() => stored.update({ stoppedAt }));
    this.endReconnecting();
  }

  /** Codex waits for the network without end, and history does not say so. */
  private receive(event: ThreadEvent): void {
    const turnId = this.parts.transcript.lastTurn?.id;
    if (event.type === 'warning' && event.key === RECONNECTING && turnId && turnId !== this.reconnectingId) {
      this.reconnectingId = turnId;
      this.store(turnId, event.text);
    } else if (
      event.type === 'closed' ||
      (event.type === 'turnEnded' && event.outcome.status === 'interrupted')
    ) {
      this.reconnectingId = undefined;
    } else if (event.type === 'turnEnded' || (event.type === 'item' && event.item.kind !== 'user')) {
      this.endReconnecting();
    }
  }

  private endReconnecting(): void {
    if (this.reconnectingId) this.store(this.reconnectingId, undefined);
    this.reconnectingId = undefined;
  }

  private store(turnId: string, text: string | undefined): void {
    const { stored, outbox } = this.parts;
    outbox.eventually(() => {
      const others = Object.entries(stored.read().reconnecting ?? {}).filter(([id]) => id !== turnId);
      stored.update({ reconnecting: Object.fromEntries(text ? [...others, [turnId, text]] : others) });
    });
  }
}
