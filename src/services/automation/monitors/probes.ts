import type { StoredDelivery } from './monitor-store';

/** Most outages are over by then, and their events stay in order. */
const TRIES_BEFORE_PROBE = 2;
/** A new event goes out right after a failed try or not at all, so that it seldom overtakes work that would succeed. */
const ADMISSION_MS = 5000;

/** Chooses what else is tried after the oldest waiting work has failed again, since the fault may be that work's own. */
export class Probes {
  private oldest?: { readonly id: string; readonly tries: number };
  private isDue = false;
  private admittedAt = -Infinity;

  /** The oldest waiting work is being tried. */
  noteTry(id: string): void {
    this.oldest = { id, tries: this.oldest?.id === id ? this.oldest.tries + 1 : 1 };
    this.isDue = this.oldest.tries >= TRIES_BEFORE_PROBE;
    this.admittedAt = -Infinity;
  }

  /** Once for each failed try. Gives other waiting work or admits a new event, in turn if there are both. */
  choose(
    [first, ...others]: readonly StoredDelivery[],
    hasBacklog: boolean,
    now: number,
  ): StoredDelivery | undefined {
    const { oldest, isDue } = this;
    if (!isDue || !oldest || oldest.id !== first?.id) return undefined;
    this.isDue = false;
    if (!hasBacklog || (others.length > 0 && oldest.tries % 2 === 1))
      return others.toSorted((a, b) => (a.triedAt ?? a.at) - (b.triedAt ?? b.at))[0];
    this.admittedAt = now;
    return undefined;
  }

  /** Whether one new event may go out. */
  admits(lastDeliveryAt: number, now: number): boolean {
    const { admittedAt } = this;
    return lastDeliveryAt < admittedAt && admittedAt <= now && now < admittedAt + ADMISSION_MS;
  }
}
