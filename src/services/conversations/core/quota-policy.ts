import { DEFAULT_ACCOUNT } from '../../../shared/accounts';
import type { PendingRetry } from '../../../shared/conversation';
import type { Turn, TurnFailure } from '../../../shared/transcript';
import { dueAfterReset, type AccountRouter } from '../../codex/accounts';
import type { ThreadEvent } from '../../codex/protocol';
import type { ConversationRecord } from '../store/conversation-store';
import type { StoredConversation } from '../store/stored-conversation';
import type { TranscriptModel } from '../transcript/transcript-model';
import type { RetryPlan, RetryPolicy } from './retry-policies';
import type { ThreadOwnership } from './thread-ownership';

const FIRST_PAUSE_MS = 5000;
const MAX_PAUSE_MS = 30 * 60_000;
/** Their pauses add up to more than a week, the longest window. */
const MAX_TRIES = 400;

/** The least pause before the try with this number, from 1. It is all that counts if the reset is past or unknown. */
export function quotaPauseMs(attempt: number): number | undefined {
  return attempt > MAX_TRIES ? undefined : Math.min(FIRST_PAUSE_MS * 4 ** (attempt - 1), MAX_PAUSE_MS);
}

/** Retries once the quota has reset: an automated message, a goal, or a turn for which the user asked. */
export class QuotaPolicy implements RetryPolicy {
  private attempts = 0;
  private isGoalActive = false;
  private isGoalTurn = false;
  private callers = 0;

  constructor(
    private readonly stored: StoredConversation,
    private readonly ownership: ThreadOwnership,
    private readonly transcript: TranscriptModel,
    private readonly router: AccountRouter,
  ) {}

  plan(turn: Turn): RetryPlan | undefined {
    const { quotaWait } = this.stored.read();
    const isAutomated =
      this.stored.outbox.payloadOf(this.transcript.lastMessageId ?? '')?.origin !== undefined;
    if (isAutomated || this.isGoalTurn || (quotaWait && !quotaWait.isStopped)) return this.planWanted(turn);
    return undefined;
  }

  /** Also stores the wait, so that another process can go on with it. */
  planWanted({ id, failure }: Turn): RetryPlan | undefined {
    const plan = this.planAfter(failure);
    this.store(plan && this.callers === 0 ? { turnId: id } : undefined);
    return plan;
  }

  /** Nothing unless the failure is a quota that resets. */
  planAfter(failure: TurnFailure | undefined): Required<RetryPlan> | undefined {
    const leastPauseMs = failure?.reset && quotaPauseMs(++this.attempts);
    if (!leastPauseMs) return void this.reset();
    const { attempts: attempt } = this;
    const accountId = this.ownership.account?.id ?? DEFAULT_ACCOUNT;
    const [resetsAt, notBefore] = [failure.reset.at, Date.now() + leastPauseMs];
    const until = (at: number): PendingRetry => ({
      at,
      pauseMs: at - Date.now(),
      attempt,
      waitsForQuota: true,
    });
    return {
      countdown: until(dueAfterReset(resetsAt, notBefore)),
      wait: async (signal, show) => {
        const onTime = (at: number): void => show(until(at));
        await this.router.waitForQuota(this.stored.id, { accountId, resetsAt, notBefore, onTime }, signal);
        return {};
      },
    };
  }

  /** A run or a job awaits the turn. Its wait is not stored: after a restart, the turn must not go on without them. */
  async whileAwaited<T>(work: () => Promise<T>): Promise<T> {
    this.callers++;
    try {
      return await work();
    } finally {
      this.callers--;
    }
  }

  store(quotaWait: ConversationRecord['quotaWait']): void {
    const { stored } = this;
    if (quotaWait ?? stored.read().quotaWait)
      stored.database.writeOrDefer(() => stored.update({ quotaWait }));
  }

  onThreadEvent(event: ThreadEvent): void {
    if (event.type === 'tokens' && event.count > 0) this.reset();
    if (event.type === 'goal') this.isGoalActive = event.goal?.status === 'active';
    if (event.type === 'closed') this.isGoalActive = false;
    // Codex suspends the goal before it ends the turn.
    this.isGoalTurn = this.isGoalActive || (this.isGoalTurn && event.type !== 'turnStarted');
  }

  reset(): void {
    this.attempts = 0;
  }
}
