import { once } from 'node:events';
import type { PendingRetry } from '../../../shared/conversation';
import { messageOf } from '../../../shared/errors';
import type { Turn } from '../../../shared/transcript';
import type { ThreadEvent } from '../../codex/protocol';
import type { Log } from '../../platform/log';
import type { TranscriptModel } from '../transcript/transcript-model';
import type { ConversationFeature } from './feature';
import type { MessageQueue } from './message-queue';
import type { RetryPlan, RetryPolicy } from './retry-policies';
import type { ConversationStateModel } from './state-model';
import type { ThreadLock } from './thread-lock';
import type { TurnStarter } from './turn-starter';

interface Pending extends RetryPlan {
  readonly turnId: string;
  readonly ended: AbortController;
  /** Resolving it ends the wait early. */
  readonly skip: PromiseWithResolvers<object>;
  /** What to try if this plan gives up. */
  readonly fallbacks: readonly RetryPlan[];
  /** The messages that were queued behind the failed turn, and are paused until the retry starts. */
  readonly pausedIds: readonly string[];
  /** `starting` may move the thread to another account, which closes it on the way. */
  phase: 'waiting' | 'starting' | 'started';
}

/** Runs a failed turn again without the user, when one of its policies plans that. */
export class TurnRetry implements ConversationFeature {
  private pending?: Pending;

  /** The failed turns that the turn after them continues. */
  readonly retriedTurnIds = new Set<string>();

  constructor(
    private readonly policies: readonly RetryPolicy[],
    private readonly state: ConversationStateModel,
    private readonly queue: MessageQueue,
    private readonly transcript: TranscriptModel,
    private readonly starter: TurnStarter,
    private readonly lock: ThreadLock,
    private readonly log: Log,
  ) {}

  get blocksQueue(): boolean {
    return this.pending !== undefined && goesFirst(this.pending);
  }

  get waitsForQuota(): boolean {
    return this.pending?.countdown?.waitsForQuota === true;
  }

  /** Returns whether the turn will be retried. */
  afterTurn(turn: Turn): boolean {
    this.end();
    const plans = this.policies.flatMap((policy) => policy.plan(turn) ?? []);
    return this.begin(turn.id, plans);
  }

  /** Returns whether there is a plan. */
  begin(turnId: string, [plan, ...fallbacks]: readonly RetryPlan[]): boolean {
    if (!plan) return false;
    const { countdown } = plan;
    const pausedIds = goesFirst(plan) ? [] : this.queue.pauseUserMessages();
    const [ended, skip] = [new AbortController(), Promise.withResolvers<object>()];
    const retry = (this.pending = { ...plan, turnId, ended, skip, fallbacks, pausedIds, phase: 'waiting' });
    this.state.setLocal({ retry: countdown, isFailingOver: !countdown });
    const due = this.wait(retry);
    const start = (): void => this.lock.runInBackground(async () => this.start(retry, await due));
    if (countdown) void due.then(start);
    else start();
    return true;
  }

  /** Retries at once. Returns false, having done nothing, unless the turn waits for quota. */
  skipQuotaWait(): boolean {
    if (this.waitsForQuota) this.pending?.skip.resolve({});
    return this.waitsForQuota;
  }

  onThreadEvent(event: ThreadEvent): void {
    const { pending } = this;
    for (const policy of this.policies) policy.onThreadEvent?.(event);
    // A wait for quota may take days, so it outlasts a crash of Codex.
    const isUnloaded = event.type === 'closed' && !(event.hasCrashed && this.waitsForQuota);
    if (isUnloaded && pending?.phase !== 'starting') this.cancel();
    if (event.type !== 'turnStarted' || !pending) return;
    this.end();
    const isNewMessage = this.queue.entries.pending().some(({ state }) => state === 'sending');
    if (isNewMessage && pending.phase === 'waiting') return;
    this.retriedTurnIds.add(pending.turnId);
    this.queue.unpause(pending.pausedIds);
  }

  cancel(): void {
    for (const policy of this.policies) policy.reset?.();
    // It is too late to cancel such a retry once it is starting. Stop then interrupts its turn.
    if (!this.pending || (this.blocksQueue && this.pending.phase === 'starting')) return;
    this.state.update(() => {
      if (this.blocksQueue) this.queue.pauseUserMessages();
      this.end();
      // The thread may have failed to load again, and then nothing else would store it.
      this.state.storeActivity();
    });
  }

  private wait(retry: Pending): ReturnType<RetryPlan['wait']> {
    const { signal } = retry.ended;
    const show = (countdown: PendingRetry): void => {
      if (retry === this.pending) this.state.setLocal({ retry: countdown });
    };
    const due = retry.wait(signal, show).catch((error: unknown) => void (signal.aborted || this.warn(error)));
    return Promise.race([due, retry.skip.promise, once(signal, 'abort').then(() => undefined)]);
  }

  private async start(retry: Pending, due: { readonly notice?: string } | undefined): Promise<void> {
    if (retry !== this.pending || (!due && this.begin(retry.turnId, retry.fallbacks))) return;
    // A message that was sent during the countdown takes the place of the retry.
    if (due && (goesFirst(retry) || !this.queue.entries.hasOutgoing())) {
      retry.phase = 'starting';
      const hasStarted = await this.starter.retry().catch((error: unknown) => this.warn(error));
      retry.phase = 'started';
      if (hasStarted && due.notice) this.transcript.addWarning('failover', due.notice);
    }
    if (retry === this.pending && !this.starter.isTurnRunning) this.cancel();
  }

  private end(): void {
    if (!this.pending) return;
    this.pending.ended.abort();
    this.pending = undefined;
    this.state.setLocal({ retry: undefined, isFailingOver: false });
  }

  private warn(error: unknown): void {
    this.log.warn(`Could not retry the turn: ${messageOf(error)}`);
  }
}

function goesFirst({ countdown }: RetryPlan): boolean {
  return !countdown || countdown.waitsForQuota === true;
}
