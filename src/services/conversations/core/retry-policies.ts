import { setTimeout as sleep } from 'node:timers/promises';
import type { PendingRetry } from '../../../shared/conversation';
import type { Turn } from '../../../shared/transcript';
import type { AccountRouter } from '../../codex/accounts';
import type { ThreadEvent } from '../../codex/protocol';
import type { OutboxReader } from '../store/outbox';
import type { ThreadOwnership } from './thread-ownership';

/** Their pauses add up to 15 minutes. Nobody is there to stop a gated run or a schedule that waits for ever. */
const MAX_UNATTENDED_RETRIES = 30;
/** One for each retry in a row after a rate limit. */
const RATE_LIMIT_PAUSES_MS = [1000, 5000, 20_000];
const RATE_LIMITED = 'The provider was limiting requests, so the turn was tried again.';

export interface RetryPlan {
  /** The user may send a message in place of a countdown's retry. Messages queue behind any other, and a wait for quota. */
  readonly countdown?: PendingRetry;
  /** Resolves when it is time to retry, or with nothing to give up. The retried turn shows `notice`. */
  wait(
    signal: AbortSignal,
    show: (countdown: PendingRetry) => void,
  ): Promise<{ readonly notice?: string } | undefined>;
}

export interface RetryPolicy {
  /** Gets every turn that ends, failed or not, unless the user stopped it. If a plan gives up, the next policy's follows. */
  plan(turn: Turn): RetryPlan | undefined;
  onThreadEvent?(event: ThreadEvent): void;
  reset?(): void;
}

/** The pause before the retry with this number, from 1. Returns nothing when it is time to give up. */
export function retryPauseMs(attempt: number, isUnattended: boolean): number | undefined {
  return isUnattended && attempt > MAX_UNATTENDED_RETRIES ? undefined : (2 * attempt - 1) * 1000;
}

/** Retries after ever longer pauses, for as long as the model is at capacity. */
export class CapacityPolicy implements RetryPolicy {
  private attempts = 0;
  /** Whether Wheelhouse sent the latest message, and not the user. */
  private isUnattended = false;

  constructor(private readonly outbox: OutboxReader) {}

  plan({ failure }: Turn): RetryPlan | undefined {
    if (failure?.limit !== 'capacity') return undefined;
    const attempt = ++this.attempts;
    const pauseMs = retryPauseMs(attempt, this.isUnattended);
    if (pauseMs === undefined) return void this.reset();
    const countdown = { at: Date.now() + pauseMs, pauseMs, attempt };
    return { countdown, wait: (signal) => sleep(pauseMs, {}, { signal }) };
  }

  onThreadEvent(event: ThreadEvent): void {
    if (event.type === 'tokens') this.reset();
    // A review's prompt has no client id, and comes again with each retry.
    if (event.type !== 'item' || event.item.kind !== 'user' || !event.item.clientId) return;
    this.reset();
    this.isUnattended = this.outbox.payloadOf(event.item.clientId)?.origin !== undefined;
  }

  reset(): void {
    this.attempts = 0;
  }
}

/** Retries at once without reasoning summaries, if we asked for them and the provider refuses. */
export class SummariesPolicy implements RetryPolicy {
  constructor(private readonly ownership: ThreadOwnership) {}

  plan({ failure }: Turn): RetryPlan | undefined {
    const canSucceed = failure?.refusesSummaries && this.ownership.thread?.summaries.stopAsking();
    return canSucceed ? { wait: () => Promise.resolve({}) } : undefined;
  }
}

/** With automatic switching, retries on another account when quota runs out, and after a pause on a rate limit. */
export class FailoverPolicy implements RetryPolicy {
  private rateLimitsInARow = 0;

  constructor(
    private readonly conversationId: string,
    private readonly ownership: ThreadOwnership,
    private readonly router: AccountRouter,
  ) {}

  plan(turn: Turn): RetryPlan | undefined {
    const accountId = this.ownership.account?.id;
    if (!accountId) return undefined;
    const limit = turn.failure?.limit;
    this.rateLimitsInARow = limit === 'rate' ? this.rateLimitsInARow + 1 : 0;
    const accountChosen = this.router.afterTurn(accountId, limit === 'usage');
    if (!this.router.isAutomatic || endsInOutput(turn)) return undefined;
    if (limit === 'usage') return { wait: () => accountChosen.then(() => this.describeSwitch(accountId)) };
    const pauseMs = RATE_LIMIT_PAUSES_MS[this.rateLimitsInARow - 1];
    return pauseMs ? { wait: (signal) => sleep(pauseMs, { notice: RATE_LIMITED }, { signal }) } : undefined;
  }

  private describeSwitch(accountId: string): { notice: string } | undefined {
    const notice = this.router.describeSwitch(accountId, this.conversationId);
    return notice === undefined ? undefined : { notice };
  }
}

/** The request that failed had begun its answer, and running it again would say that a second time. */
function endsInOutput({ items }: Turn): boolean {
  const last = items.findLast(({ kind }) => kind !== 'notice');
  return last?.kind === 'reply' || last?.kind === 'reasoning';
}
