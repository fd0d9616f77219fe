import { DEFAULT_ACCOUNT, type ConversationAccount } from '../../shared/accounts';
import { NO_USAGE, totalTokens, type TokenCounts } from '../../shared/usage';
import type { PricingKey, ThreadEvent } from '../codex/protocol';
import { LONG_CONTEXT_TOKENS } from './prices';
import type { UsageRecord } from './usage-store';
import type { UsageTracker } from './usage-tracker';

type BillingKey = Pick<UsageRecord, 'turnId' | 'accountId' | 'accountName' | 'model' | 'fast' | 'multiplier'>;

/** Records one conversation's token usage. Only the owning process gets the events, so nothing counts twice. */
export class UsageMeter {
  /** What the latest turn is billed to. */
  private billing?: BillingKey;
  private hasTokenCount = false;
  /** By thread id. A subagent can outlast the turn that started it, and still counts for that turn. */
  private readonly subagents = new Map<string, BillingKey | undefined>();

  constructor(
    private readonly conversationId: string,
    private readonly usage: UsageTracker,
    private readonly current: () => { readonly rate: PricingKey; readonly account?: ConversationAccount },
  ) {}

  receive(event: ThreadEvent): void {
    if (event.type === 'turnStarted') {
      this.hasTokenCount = false;
      this.billing = this.billingFor(event.turn.id);
    } else if (event.type === 'subagent') {
      if (event.runningTurnId) this.subagents.set(event.threadId, this.billing);
      else this.subagents.delete(event.threadId);
    } else if (event.type === 'tokens') {
      this.onTokens(event);
    } else if (event.type === 'turnEnded') {
      // Record the turn as unreported. Codex gives no count for reviews, aborted requests and some providers.
      if (!this.hasTokenCount && event.outcome.status !== 'failed' && this.billing?.turnId === event.turnId)
        this.record(this.billing, NO_USAGE);
    }
  }

  /** Returns a function that records a title or suggestion request, which belongs to no turn. */
  sideRequestRecorder(): (rate: PricingKey, used: TokenCounts) => void {
    const { account } = this.current();
    return (rate, used) =>
      void (totalTokens(used) > 0 && this.record(this.billingFor('', { rate, account }), used));
  }

  private onTokens({ turnId, used, subagent }: Extract<ThreadEvent, { type: 'tokens' }>): void {
    // When the context overflows, Codex raises its total although nothing was used.
    if (totalTokens(used) === 0) return;
    if (subagent) {
      // Outside a turn, Codex only repeats the last count of a subagent that it loads.
      const billing = this.subagents.get(subagent.threadId);
      if (billing) this.record({ ...billing, model: subagent.model ?? billing.model }, used);
      return;
    }
    this.hasTokenCount = true;
    // If we joined a running turn on a shared server, we never got its `turnStarted`.
    const billing = this.billing?.turnId === turnId ? this.billing : this.billingFor(turnId);
    this.record(billing, used);
    // A change of model during the turn takes effect with the next request.
    this.billing = { ...billing, model: this.current().rate.model ?? billing.model };
  }

  private billingFor(turnId: string, { rate, account } = this.current()): BillingKey {
    const { model = 'an unnamed model', fast = false } = rate;
    const { id: accountId = DEFAULT_ACCOUNT, name: accountName = 'Default' } = account ?? {};
    return { turnId, accountId, accountName, model, fast, multiplier: fast ? this.usage.fastMultiplier : 1 };
  }

  private record(billing: BillingKey, { input, cachedInput, cacheWrite, output }: TokenCounts): void {
    const { conversationId } = this;
    const long = input + cachedInput + cacheWrite > LONG_CONTEXT_TOKENS;
    this.usage.add({ ...billing, conversationId, long, input, cachedInput, cacheWrite, output });
  }
}
