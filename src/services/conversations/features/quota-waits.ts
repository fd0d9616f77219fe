import type { ConversationState, PendingRetry } from '../../../shared/conversation';
import type { TurnFailure } from '../../../shared/transcript';
import type { AccountRouter } from '../../codex/accounts';
import type { ThreadEvent } from '../../codex/protocol';
import type { CodexSetup } from '../../codex/setup';
import type { ConversationFeature } from '../core/feature';
import type { MessageQueue } from '../core/message-queue';
import type { QuotaPolicy } from '../core/quota-policy';
import type { ConversationStateModel } from '../core/state-model';
import type { ThreadLock } from '../core/thread-lock';
import type { ThreadOwnership } from '../core/thread-ownership';
import type { TurnController } from '../core/turn-controller';
import type { TurnRetry } from '../core/turn-retry';
import { ARCHIVED } from '../store/error-messages';
import type { StoredConversation } from '../store/stored-conversation';
import type { TranscriptModel } from '../transcript/transcript-model';

/** Waits for quota that do not begin as a turn ends: on the user's request, after a restart, and for a side request. */
export class QuotaWaits implements ConversationFeature {
  private sideWait?: AbortController;
  private resumesUnwatched = false;
  private urgentId?: string;

  constructor(
    private readonly stored: StoredConversation,
    private readonly state: ConversationStateModel,
    private readonly queue: MessageQueue,
    private readonly ownership: ThreadOwnership,
    private readonly lock: ThreadLock,
    private readonly controller: TurnController,
    private readonly transcript: TranscriptModel,
    private readonly retry: TurnRetry,
    private readonly policy: QuotaPolicy,
    private readonly services: { readonly setup: CodexSetup; readonly accountRouter: AccountRouter },
  ) {}

  /** Has the failed last turn go on at the reset, and the queue after it. */
  async request(): Promise<void> {
    if (this.stored.read().archived) throw new Error(ARCHIVED);
    await this.controller.requireCodex();
    await this.controller.takeOverAndRun(async () => {
      if (await this.begin()) this.queue.resume();
    });
  }

  /** Goes on with a stored wait whose process has ended, even if no view shows the conversation. */
  resume(): void {
    this.resumesUnwatched = true;
    this.services.setup.start();
    this.controller.catchUp().catch(this.lock.logError);
  }

  /** Retries at once. Returns false, having done nothing, unless a turn waits for quota here. */
  skip(): boolean {
    return this.retry.skipQuotaWait();
  }

  whileAwaited<T>(work: () => Promise<T>): Promise<T> {
    return this.policy.whileAwaited(work);
  }

  /** For a side request that has failed. The wait shows as the conversation's. Rejects when aborted. */
  async waitAfter(failure: TurnFailure, signal: AbortSignal): Promise<'retry' | 'stopped' | 'noReset'> {
    const plan = this.policy.planAfter(failure);
    if (!plan) return 'noReset';
    const stop = (this.sideWait = new AbortController());
    const show = (retry: PendingRetry | undefined): void => this.state.setLocal({ retry });
    try {
      show(plan.countdown);
      const { account } = this.ownership;
      if (account) await this.services.accountRouter.afterTurn(account.id, true);
      await plan.wait(AbortSignal.any([signal, stop.signal]), show);
      return 'retry';
    } catch (error) {
      signal.throwIfAborted();
      if (stop.signal.aborted) return 'stopped';
      throw error;
    } finally {
      this.sideWait = undefined;
      if (!this.retry.waitsForQuota) show(undefined);
    }
  }

  /** Without this, a monitor or a schedule would take the failed turn for an outage, and try it again. */
  recordUserStop(): void {
    const turnId = this.transcript.lastTurn?.id;
    if (turnId && this.retry.waitsForQuota) this.policy.store({ turnId, isStopped: true });
  }

  onStop(): void {
    this.sideWait?.abort();
    if (this.storedTurnId) this.policy.store(undefined);
  }

  /** Send Now on a queued message tries at once, but only once. */
  onStateChange({ pending }: ConversationState): void {
    const urgent = pending.find(
      ({ state, mode, origin }) => state === 'queued' && mode === 'steer' && !origin,
    );
    if (urgent && urgent.id !== this.urgentId && this.skip()) this.urgentId = urgent.id;
  }

  onCaughtUp(): void {
    const mayResume = (this.state.isWatched || this.resumesUnwatched) && this.services.setup.current.ready;
    if (!mayResume || this.state.isOwnedHere || this.ownership.otherOwner || !this.storedTurnId) return;
    this.lock.runInBackground(async () => {
      const turnId = this.storedTurnId;
      if (turnId) await this.begin(turnId);
    });
  }

  onThreadEvent(event: ThreadEvent): void {
    if (event.type !== 'closed' || !event.hasCrashed || !this.retry.waitsForQuota) return;
    // Load the thread again, so that the lease is kept and other windows can still reach the wait.
    this.lock.runInBackground(async () => {
      if (!(await this.ownership.acquire().catch(this.lock.logError))) this.retry.cancel();
    });
  }

  private get storedTurnId(): string | undefined {
    const { quotaWait, archived } = this.stored.read();
    return archived || quotaWait?.isStopped ? undefined : quotaWait?.turnId;
  }

  /** Needs the thread lock. Returns whether a wait began. */
  private async begin(onlyTurnId?: string): Promise<boolean> {
    const thread = await this.ownership.acquire();
    const turn = this.transcript.lastTurn;
    if (!thread || thread.isBusy || this.state.isRetryPending || !turn) return false;
    // A Stop may have come while the thread was loading.
    if (onlyTurnId && (onlyTurnId !== turn.id || !this.storedTurnId)) {
      if (this.storedTurnId) this.policy.store(undefined);
      return false;
    }
    const plan = this.policy.planWanted(turn);
    return this.retry.begin(turn.id, plan ? [plan] : []);
  }
}
