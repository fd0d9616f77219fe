import { messageOf } from '../../../shared/errors';
import type { ThreadEvent } from '../../codex/protocol';
import type { Log } from '../../platform/log';
import type { SerialQueue } from '../../platform/serial-queue';
import type { DriverParts } from './turn-controller';

/** Their pauses add up to 15 minutes. Nobody is there to stop a gated run or a schedule that waits for ever. */
const MAX_UNATTENDED_RETRIES = 30;

/** The pause before the retry with this number, from 1. Returns nothing when it is time to give up. */
export function retryPauseMs(attempt: number, unattended: boolean): number | undefined {
  return unattended && attempt > MAX_UNATTENDED_RETRIES ? undefined : (2 * attempt - 1) * 1000;
}

export interface RetryHost {
  /** Runs the model again on the conversation as it stands. */
  retry(): Promise<void>;
  isStopping(): boolean;
}

interface Countdown {
  readonly timer: NodeJS.Timeout;
  /** What was queued behind the failed turn. It waits, paused, for the retry. */
  readonly queuedIds: readonly string[];
  readonly retried: PromiseWithResolvers<boolean>;
}

/** Runs a turn again, after ever longer pauses, for as long as the model is at capacity. */
export class CapacityRetry {
  private readonly retries = new Map<string, Promise<boolean>>();
  private countdown?: Countdown;
  private attempts = 0;
  /** Whether Wheelhouse sent the latest message, and not the user. */
  private unattended = false;
  /** A retry can move the thread to another account, which closes it on the way. */
  private isStarting = false;

  constructor(
    private readonly parts: DriverParts,
    private readonly serial: SerialQueue,
    private readonly log: Log,
    private readonly host: RetryHost,
  ) {}

  /** Call it before a failed turn pauses the queue. Only live events come here, so history starts nothing. */
  receive(event: ThreadEvent): void {
    const { outbox } = this.parts;
    // A review's prompt has no client id, and comes again with each retry.
    if (event.type === 'item' && event.item.kind === 'user' && event.item.clientId) {
      this.attempts = 0;
      this.unattended = outbox.payloadOf(event.item.clientId)?.origin !== undefined;
    } else if (event.type === 'tokens') {
      this.attempts = 0;
    } else if (event.type === 'turnEnded' && event.outcome.failure?.limit === 'capacity') {
      if (!this.host.isStopping()) this.begin(event.turnId);
    } else if (event.type === 'turnStarted' && this.countdown) {
      this.end(!outbox.pending().some(({ state }) => state === 'sending'));
    } else if (event.type === 'closed' && !this.isStarting) {
      this.cancel();
    }
  }

  /** Whether the next turn continues this one. Waits for the countdown. */
  async wasRetried(turnId: string): Promise<boolean> {
    return this.retries.get(turnId) ?? false;
  }

  cancel(): void {
    this.attempts = 0;
    this.end(false);
  }

  private begin(turnId: string): void {
    const attempt = ++this.attempts;
    const pause = retryPauseMs(attempt, this.unattended);
    if (pause === undefined) return this.cancel();
    const countdown: Countdown = {
      timer: setTimeout(() => void this.serial.run(() => this.retry(countdown)), pause),
      queuedIds: this.parts.outbox.pending().flatMap(({ id, state }) => (state === 'queued' ? id : [])),
      retried: Promise.withResolvers(),
    };
    this.countdown = countdown;
    this.retries.set(turnId, countdown.retried.promise);
    this.parts.presenter.show({ retry: { at: Date.now() + pause, pauseMs: pause, attempt } });
  }

  private async retry(countdown: Countdown): Promise<void> {
    const { outbox, ownership } = this.parts;
    if (countdown !== this.countdown) return;
    this.isStarting = true;
    try {
      if (!outbox.hasOutgoing()) await this.host.retry();
    } catch (error) {
      this.log.warn(`Could not retry the turn: ${messageOf(error)}`);
    } finally {
      this.isStarting = false;
    }
    if (countdown === this.countdown && !ownership.thread?.isBusy) this.cancel();
  }

  private end(retried: boolean): void {
    const { countdown, parts } = this;
    if (!countdown) return;
    this.countdown = undefined;
    clearTimeout(countdown.timer);
    countdown.retried.resolve(retried);
    if (retried) for (const id of countdown.queuedIds) parts.outbox.transition(id, 'paused', 'queued');
    parts.presenter.show({ retry: undefined });
  }
}
