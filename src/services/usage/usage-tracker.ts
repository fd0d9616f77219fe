import type { Settings } from '../../shared/settings';
import { sumUsage, type ConversationUsage, type UsageReport, type UsageTotal } from '../../shared/usage';
import { Emitter, type Disposable, type Event } from '../platform/events';
import type { Peers } from '../platform/peers/peers';
import { Prices } from './prices';
import { buildUsageReport, localDate } from './usage-report';
import type { UsageRecord, UsageStore } from './usage-store';

interface UsageChange {
  /** Set if only this conversation's usage has changed. */
  readonly conversationId?: string;
  /** Today's total, computed once however many listeners ask. */
  readonly today: () => UsageTotal;
}

/** Tracks tokens and their estimated cost, across every window and command that shares the Codex home. */
export class UsageTracker {
  private readonly changed = new Emitter<UsageChange>();

  readonly onChange: Event<unknown> = this.changed.event;

  constructor(
    private readonly store: UsageStore,
    private readonly settings: () => Settings<'usage'>,
    private readonly peers: Peers,
    private readonly home: string,
  ) {
    peers.on('usageChanged', (message) => message.home === home && this.invalidate());
  }

  get fastMultiplier(): number {
    return this.prices().fastMultiplier;
  }

  add(record: Omit<UsageRecord, 'day'>): void {
    this.store.add({ ...record, day: localDate(new Date()) });
    this.fireChange(record.conversationId);
    this.peers.broadcast({ type: 'usageChanged', home: this.home });
  }

  /** Call this when the prices have changed, or another process has used tokens. */
  invalidate(): void {
    this.fireChange();
  }

  today(): UsageTotal {
    return this.prices().sum(this.store.since(localDate(new Date())));
  }

  report(): UsageReport {
    return buildUsageReport((day) => this.store.since(day), this.prices(), new Date());
  }

  forConversation(conversationId: string, today = this.today()): ConversationUsage {
    const prices = this.prices();
    const byTurn = Map.groupBy(this.store.forConversation(conversationId), ({ turnId }) => turnId);
    const turns: Record<string, UsageTotal> = {};
    for (const [turnId, records] of byTurn) turns[turnId] = prices.sum(records);
    return { turns, conversation: sumUsage(Object.values(turns)), today };
  }

  /** Calls `listener` at once with all of a conversation's usage, and afterwards with only the turns that changed. */
  watch(conversationId: string, listener: (usage: ConversationUsage) => void): Disposable {
    let published = this.forConversation(conversationId);
    listener(published);
    return this.changed.event(({ conversationId: changedId = conversationId, today }) => {
      if (changedId !== conversationId) return listener({ ...published, turns: {}, today: today() });
      const before = published.turns;
      published = this.forConversation(conversationId, today());
      const changed = Object.entries(published.turns).filter(
        ([turnId, total]) => JSON.stringify(total) !== JSON.stringify(before[turnId]),
      );
      listener({ ...published, turns: Object.fromEntries(changed) });
    });
  }

  private fireChange(conversationId?: string): void {
    let today: UsageTotal | undefined;
    this.changed.fire({ conversationId, today: () => (today ??= this.today()) });
  }

  private prices(): Prices {
    return new Prices(this.settings());
  }
}
