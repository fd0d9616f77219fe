import { sum, type ConversationUsage, type Total, type UsageReport } from '../../shared/usage';
import { Emitter, type Disposable, type Event } from '../platform/events';
import type { UsageRecord, UsageStore } from './usage-store';
import { Prices, type UsageSettings } from './prices';
import { buildReport, dayOf } from './report';

interface Change {
  /** Set if only this conversation's usage has changed. */
  readonly conversationId?: string;
  /** Today's total, computed once however many listeners ask. */
  readonly today: () => Total;
}

/** Tracks tokens and their estimated cost, across every window and command that shares the Codex home. */
export class Usage {
  private readonly changed = new Emitter<Change>();

  readonly onChange: Event<unknown> = this.changed.event;

  constructor(
    private readonly store: UsageStore,
    private readonly settings: () => UsageSettings,
    private readonly tellOthers: () => void,
  ) {}

  get fastMultiplier(): number {
    return this.prices().fastMultiplier;
  }

  add(record: Omit<UsageRecord, 'day'>): void {
    this.store.add({ ...record, day: dayOf(new Date()) });
    this.announce(record.conversationId);
    this.tellOthers();
  }

  /** Call this when the prices have changed, or another process has used tokens. */
  invalidate(): void {
    this.announce();
  }

  today(): Total {
    const prices = this.prices();
    return sum(this.store.since(dayOf(new Date())).map((record) => prices.totalOf(record)));
  }

  report(): UsageReport {
    return buildReport((day) => this.store.since(day), this.prices(), new Date());
  }

  ofConversation(conversationId: string, today = this.today()): ConversationUsage {
    const prices = this.prices();
    const byTurn = Map.groupBy(this.store.ofConversation(conversationId), ({ turnId }) => turnId);
    const turns: Record<string, Total> = {};
    for (const [turnId, records] of byTurn)
      turns[turnId] = sum(records.map((record) => prices.totalOf(record)));
    return { turns, conversation: sum(Object.values(turns)), today };
  }

  /** Calls `listener` at once with all of a conversation's usage, and afterwards with only the turns that changed. */
  watch(conversationId: string, listener: (usage: ConversationUsage) => void): Disposable {
    let told = this.ofConversation(conversationId);
    listener(told);
    return this.changed.event(({ conversationId: changedId = conversationId, today }) => {
      if (changedId !== conversationId) return listener({ ...told, turns: {}, today: today() });
      const before = told.turns;
      told = this.ofConversation(conversationId, today());
      const changed = Object.entries(told.turns).filter(
        ([turnId, total]) => JSON.stringify(total) !== JSON.stringify(before[turnId]),
      );
      listener({ ...told, turns: Object.fromEntries(changed) });
    });
  }

  private announce(conversationId?: string): void {
    let today: Total | undefined;
    this.changed.fire({ conversationId, today: () => (today ??= this.today()) });
  }

  private prices(): Prices {
    return new Prices(this.settings());
  }
}
