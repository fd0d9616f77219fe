import type { StoredDelivery } from './monitor-store';

/** Most outages end within this many tries, which keeps their events in order. */
const TRIES_BEFORE_PROBE = 2;
/** A new event may go out only this soon after a failed try, so that it seldom overtakes work that would succeed. */
const PROBE_WINDOW_MS = 5000;

/** When the oldest waiting delivery keeps failing, tries another one: the fault may be in that delivery alone. */
export class OutageProbes {
  private oldest?: { readonly id: string; readonly tries: number };
  private isDue = false;
  private windowOpenedAt = -Infinity;

  /** Records a try of the oldest waiting delivery. */
  recordTry(id: string): void {
    this.oldest = { id, tries: this.oldest?.id === id ? this.oldest.tries + 1 : 1 };
    this.isDue = this.oldest.tries >= TRIES_BEFORE_PROBE;
    this.windowOpenedAt = -Infinity;
  }

  /** Once per failed try, returns another waiting delivery or allows a new event, alternating if both exist. */
  choose(waiting: readonly StoredDelivery[], hasBacklog: boolean, now: number): StoredDelivery | undefined {
    const [first, ...others] = waiting;
    const { oldest, isDue } = this;
    if (!isDue || !oldest || oldest.id !== first?.id) return undefined;
    this.isDue = false;
    if (!hasBacklog || (others.length > 0 && oldest.tries % 2 === 1))
      return others.toSorted((a, b) => (a.triedAt ?? a.at) - (b.triedAt ?? b.at))[0];
    this.windowOpenedAt = now;
    return undefined;
  }

  allowsNewEvent(lastDeliveryAt: number, now: number): boolean {
    const { windowOpenedAt } = this;
    return lastDeliveryAt < windowOpenedAt && windowOpenedAt <= now && now < windowOpenedAt + PROBE_WINDOW_MS;
  }
}
