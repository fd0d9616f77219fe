import { DEFAULT_ACCOUNT, type ConversationAccount } from '../../shared/accounts';
import { NOTHING, tokensOf, type Tokens } from '../../shared/usage';
import type { Rate, ThreadEvent } from '../codex/protocol/thread-events';
import type { UsageRecord } from './usage-store';
import { LONG_CONTEXT_TOKENS } from './prices';
import type { Usage } from './usage';

type Charge = Pick<UsageRecord, 'turnId' | 'accountId' | 'accountName' | 'model' | 'fast' | 'multiplier'>;

/** Records one conversation's token usage. Only the owning process gets the events, so nothing counts twice. */
export class Meter {
  /** What the latest turn is billed to. */
  private charge?: Charge;
  private isReported = false;
  /** By thread id. A subagent can outlast the turn that started it, and still counts for that turn. */
  private readonly subagents = new Map<string, Charge | undefined>();

  constructor(
    private readonly conversationId: string,
    private readonly usage: Usage,
    private readonly current: () => { readonly rate: Rate; readonly account?: ConversationAccount },
  ) {}

  receive(event: ThreadEvent): void {
    switch (event.type) {
      case 'turnStarted':
        this.isReported = false;
        this.charge = this.chargeFor(event.turn.id);
        return;
      case 'subagent':
        if (event.runningTurnId) this.subagents.set(event.threadId, this.charge);
        else this.subagents.delete(event.threadId);
        return;
      case 'tokens':
        return this.count(event);
      case 'turnEnded':
        // Record the turn as unreported. Codex gives no count for reviews, aborted requests and some providers.
        if (!this.isReported && event.outcome.status !== 'failed' && this.charge?.turnId === event.turnId)
          this.book(this.charge, NOTHING);
        return;
      default:
        return;
    }
  }

  /** Returns a function that records a title or suggestion request, which belongs to no turn. */
  aside(): (rate: Rate, used: Tokens) => void {
    const { account } = this.current();
    return (rate, used) =>
      void (tokensOf(used) > 0 && this.book(this.chargeFor('', { rate, account }), used));
  }

  private count({ turnId, used, subagent }: Extract<ThreadEvent, { type: 'tokens' }>): void {
    // When the context overflows, Codex raises its total although nothing was used.
    if (tokensOf(used) === 0) return;
    if (subagent) {
      // Outside a turn, Codex only repeats the last count of a subagent that it loads.
      const charge = this.subagents.get(subagent.threadId);
      if (charge) this.book({ ...charge, model: subagent.model ?? charge.model }, used);
      return;
    }
    this.isReported = true;
    // If we joined a running turn on a shared server, we never got its `turnStarted`.
    const charge = this.charge?.turnId === turnId ? this.charge : this.chargeFor(turnId);
    this.book(charge, used);
    // A change of model during the turn takes effect with the next request.
    this.charge = { ...charge, model: this.current().rate.model ?? charge.model };
  }

  private chargeFor(turnId: string, { rate, account } = this.current()): Charge {
    const { model = 'an unnamed model', fast = false } = rate;
    const { id: accountId = DEFAULT_ACCOUNT, name: accountName = 'Default' } = account ?? {};
    return { turnId, accountId, accountName, model, fast, multiplier: fast ? this.usage.fastMultiplier : 1 };
  }

  private book(charge: Charge, { input, cachedInput, cacheWrite, output }: Tokens): void {
    const { conversationId } = this;
    const long = input + cachedInput + cacheWrite > LONG_CONTEXT_TOKENS;
    this.usage.add({ ...charge, conversationId, long, input, cachedInput, cacheWrite, output });
  }
}
