import { isTurnActive } from '../../../shared/conversation';
import { turnWaitText } from '../../../shared/failure-text';
import type { Turn, TurnFailure } from '../../../shared/transcript';
import type { ThreadEvent, ThreadHistory } from '../../codex/protocol';
import type { StoredConversation } from '../store/stored-conversation';
import type { TranscriptModel } from '../transcript/transcript-model';
import { latestAttempt, progressOf, type TurnProgress } from '../transcript/turn-progress';
import type { ConversationFeature } from './feature';
import type { ConversationStateModel } from './state-model';
import type { ThreadOwnership } from './thread-ownership';

export interface MessageOutcome {
  readonly status: 'completed' | 'interrupted' | 'failed';
  /** The last thing that the agent said in the turn. */
  readonly reply: string;
  readonly failure?: TurnFailure;
  /** Set if `onApproval: 'stop'` interrupted the turn. It is a sentence that says what Codex asked. */
  readonly unanswered?: string;
}

const WAIT_STOPPED = 'The wait for quota was stopped.';

export const INTERRUPTED: MessageOutcome = { status: 'interrupted', reply: '' };

function refusedOutcome(detail: string): MessageOutcome {
  const failure = { summary: 'Codex did not take the message.', detail, nextStep: 'retry' } as const;
  return { status: 'failed', reply: '', failure };
}

/** The one answer to "what became of my message?", across retries and whichever process runs its turn. */
export class MessageTracker implements ConversationFeature {
  /** The running turn, while Codex tries to reach the model for it. */
  private reconnectingId?: string;

  constructor(
    private readonly stored: StoredConversation,
    private readonly state: ConversationStateModel,
    private readonly ownership: ThreadOwnership,
    private readonly transcript: TranscriptModel,
    private readonly history: ThreadHistory,
    private readonly retriedTurnIds: ReadonlySet<string>,
  ) {}

  isRecorded(messageId: string): boolean {
    return (
      !this.stored.outbox.pendingEntry(messageId) && this.stored.outbox.payloadOf(messageId) !== undefined
    );
  }

  /** Nothing until Codex has recorded it. */
  async progressOf(messageId: string): Promise<TurnProgress | undefined> {
    return this.isRecorded(messageId) ? (await this.read(messageId)).progress : undefined;
  }

  /** Nothing while it may still be sent, or its turn runs or will be retried. */
  async outcomeOf(messageId: string): Promise<MessageOutcome | undefined> {
    const entry = this.stored.outbox.pendingEntry(messageId);
    if (entry?.state === 'failed') return refusedOutcome(entry.error ?? '');
    if (entry) return entry.state === 'paused' ? INTERRUPTED : undefined;
    if (!this.isRecorded(messageId)) return INTERRUPTED;
    // A retry is moving the thread to another account.
    if (this.state.isRetryPending && !this.ownership.thread) return undefined;
    const { progress, turn, isActive } = await this.read(messageId);
    // A subagent that outlives the turn keeps the conversation busy, but cannot change the outcome.
    const isOver = this.ownership.thread?.isBusy === false && !this.state.isRetryPending;
    if (!turn) return isActive && !isOver ? undefined : INTERRUPTED;
    if (turn.status === 'running' || (progress.status === 'running' && !isOver)) return undefined;
    if (this.isWaitStopped(turn)) return INTERRUPTED;
    const reply = turn.items.findLast((item) => item.kind === 'reply')?.text ?? '';
    return { status: turn.status, reply, failure: turn.failure };
  }

  /** History does not tell a turn that a person stopped from one that an outage cut off. */
  recordUserStop(): void {
    const stoppedAt = Date.now();
    this.stored.database.writeOrDefer(() => this.stored.update({ stoppedAt }));
    this.endReconnecting();
  }

  /** Codex waits for the network without end, and history does not say so. */
  onThreadEvent(event: ThreadEvent): void {
    const turnId = this.transcript.lastTurn?.id;
    const isInterrupted = event.type === 'turnEnded' && event.outcome.status === 'interrupted';
    if (event.type === 'wait' && event.wait?.kind === 'reconnect' && turnId) {
      this.reconnectingId = turnId;
      this.storeReconnecting(turnId, turnWaitText(event.wait));
    } else if (event.type === 'closed' || isInterrupted) {
      this.reconnectingId = undefined;
    } else if (event.type === 'turnEnded' || (event.type === 'item' && event.item.kind !== 'user')) {
      this.endReconnecting();
    }
  }

  private async read(messageId: string): Promise<{ progress: TurnProgress; turn?: Turn; isActive: boolean }> {
    const { state, ownership, retriedTurnIds } = this;
    const before = state.activity;
    const hasOwner = state.isOwnedHere || (await ownership.findOtherOwner()) !== undefined;
    let turns = await this.turnsFrom(messageId);
    // The turns are read between two readings of the activity, so they may match either.
    const activities = hasOwner ? [before, state.activity] : [];
    const [isActive, isRetrying] = [activities.some(isTurnActive), activities.includes('retrying')];
    const last = turns.at(-1);
    // Another process's running turn reads as interrupted.
    if ((isActive || isRetrying) && !ownership.thread && last?.status === 'interrupted')
      turns = turns.with(-1, { ...last, status: 'running' });
    const { reconnecting, stoppedAt = 0, archived } = this.stored.read();
    const found = progressOf(turns, messageId, { reconnecting, stoppedAt, retriedTurnIds });
    const { canContinue, message } = found;
    const turn = latestAttempt(turns, retriedTurnIds);
    const isWaiting = activities.at(-1) === 'waiting';
    const actions = found.actions && { ...found.actions, isRunning: found.actions.isRunning && !isWaiting };
    let progress: TurnProgress = { ...found, canContinue: canContinue && !archived, actions };
    if (canContinue && isActive) progress = { status: 'running', actions };
    else if (canContinue && isRetrying) progress = { status: 'running', actions, outage: true, message };
    else if (this.isWaitStopped(turn))
      progress = { ...progress, status: 'stopped', outage: undefined, message: WAIT_STOPPED };
    if (progress.outage && progress.status === 'running' && state.current.retry?.waitsForQuota)
      progress = { ...progress, waitsForQuota: true };
    if (isWaiting && progress.status === 'running') progress = { ...progress, waitsForPerson: true };
    return { progress, turn, isActive };
  }

  private isWaitStopped(turn: Turn | undefined): boolean {
    const { quotaWait } = this.stored.read();
    return quotaWait?.isStopped === true && quotaWait.turnId === turn?.id;
  }

  /** The turn that contains the message, and those after it. */
  private async turnsFrom(messageId: string): Promise<readonly Turn[]> {
    const { ownership, transcript } = this;
    const { threadId } = this.stored.read();
    const live = ownership.thread ? transcript.turnsFrom(messageId) : [];
    if (live.length > 0 || !threadId) return live;
    const turns = await this.history.turnsFrom(threadId, messageId);
    return turns.map(
      (turn) => (ownership.thread && transcript.turn(turn.id)) ?? transcript.withShownFailure(turn),
    );
  }

  private endReconnecting(): void {
    if (this.reconnectingId) this.storeReconnecting(this.reconnectingId, undefined);
    this.reconnectingId = undefined;
  }

  private storeReconnecting(turnId: string, text: string | undefined): void {
    const { stored } = this;
    stored.database.writeOrDefer(() => {
      const others = Object.entries(stored.read().reconnecting ?? {}).filter(([id]) => id !== turnId);
      stored.update({ reconnecting: Object.fromEntries(text ? [...others, [turnId, text]] : others) });
    });
  }
}
