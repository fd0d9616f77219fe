import { setTimeout as sleep } from 'node:timers/promises';
import type { MonitorConfig } from '../../shared/monitors';
import { Bell } from '../bell';
import type { Disposable } from '../events';
import type { Shipment } from '../store/monitor-store';
import type { Ledger } from './ledger';
import { holdOff, retryDelay, type Pace } from './pace';
import { pack } from './parcels';
import type { Reading, Source } from './sources/source';
import type { Target } from './targets/target';

/** The backlog is counted up to here. */
export const MAX_BACKLOG = 1000;
const RECOUNT_MS = 1000;
/** A source that fails by itself, as a command that exits does, counts as failing for this long or until it yields. */
const TROUBLE_LASTS_MS = 90_000;

/** Takes one monitor's events to its target, a parcel at a time, which is what keeps their order. */
export class Courier {
  private readonly bell = new Bell();
  private watching?: AsyncDisposable | Disposable;
  private troubledAt = -Infinity;
  private failures = 0;
  private isCountStale = false;

  constructor(
    private readonly config: MonitorConfig,
    private readonly source: Source,
    /** Without one, events are only taken in and counted. */
    private readonly target: Target | undefined,
    private readonly ledger: Ledger,
    private readonly pace: Pace,
    private readonly mask: (text: string) => string,
  ) {}

  readonly wake = (): void => {
    this.isCountStale = true;
    this.bell.ring();
  };

  /** Until aborted. */
  async run(signal: AbortSignal): Promise<void> {
    try {
      while (!signal.aborted) await this.step(signal).catch((error: unknown) => this.recover(error, signal));
    } finally {
      const { watching } = this;
      if (watching && 'dispose' in watching) watching.dispose();
      else await watching?.[Symbol.asyncDispose]();
      await this.target?.dispose();
    }
  }

  private async step(signal: AbortSignal): Promise<void> {
    const { source, target, ledger, pace } = this;
    const { cursor, shipment } = ledger.read();
    if (cursor === undefined) return ledger.moveTo(await source.firstCursor());
    this.watching ??= await source.watch(this.wake, (error) => this.noteTrouble(error));
    if (!target) return this.count(cursor, signal);
    if (shipment) return this.deliver(target, shipment, cursor, signal);

    this.isCountStale = false;
    const reading = await source.read(cursor, MAX_BACKLOG);
    if (reading.events.length === 0) return this.rest(reading, cursor, signal);
    this.troubledAt = -Infinity;
    const backlog = reading.events.length;
    const { ms, flooded } = holdOff(ledger.deliveryTimes(pace.deliveriesPerMinute), Date.now(), pace);
    if (ms > 0) {
      const limit = `It has reached its limit of ${pace.deliveriesPerMinute} deliveries a minute.`;
      ledger.report({ backlog, failing: undefined, detail: flooded ? limit : undefined });
      return sleep(Math.min(ms, pace.pollMs), undefined, { signal });
    }
    const packed = pack(reading, this.config, source.label, this.mask);
    ledger.ship(packed);
    await this.deliver(target, packed, cursor, signal, backlog);
  }

  private async count(cursor: string, signal: AbortSignal): Promise<void> {
    this.ledger.report({ backlog: (await this.source.read(cursor, MAX_BACKLOG)).events.length });
    await sleep(RECOUNT_MS, undefined, { signal });
    await this.bell.wait(this.pace.pollMs, signal);
  }

  private async rest(reading: Reading, cursor: string, signal: AbortSignal): Promise<void> {
    const failing = Date.now() - this.troubledAt < TROUBLE_LASTS_MS || undefined;
    this.failures = 0;
    this.ledger.report({ backlog: 0, detail: undefined, failing });
    // More may lie behind what was filtered out.
    if (reading.cursor !== cursor) return this.ledger.moveTo(reading.cursor);
    await this.bell.wait(this.pace.pollMs, signal);
  }

  private async deliver(
    target: Target,
    shipment: Shipment,
    cursor: string,
    signal: AbortSignal,
    backlog?: number,
  ): Promise<void> {
    const { ledger } = this;
    let isUnderWay = true;
    // Counting and telling the other windows can wait, so that they never delay an event.
    this.isCountStale ||= backlog === undefined;
    const recount = async (): Promise<void> => {
      const { isCountStale } = this;
      this.isCountStale = false;
      if (isCountStale) backlog = (await this.source.read(cursor, MAX_BACKLOG)).events.length;
      if (isUnderWay && backlog !== undefined) ledger.report({ backlog });
    };
    // A source that cannot be read is reported by the next step.
    const counting = setInterval(() => void recount().catch(() => undefined), RECOUNT_MS);
    try {
      const receipt = await target.deliver(
        { ...shipment.parcel, mode: this.config.mode },
        {
          signal,
          sentTo: shipment.sentTo,
          sending: (sentTo) => ledger.ship({ ...shipment, sentTo }),
          waiting: (detail) => ledger.report({ detail, failing: undefined, ...(backlog && { backlog }) }),
        },
      );
      // Before the cursor moves, so that a kill repeats it. Its failure must not hold up later events.
      await this.source.acknowledge?.(shipment.events).catch((error: unknown) => this.noteTrouble(error));
      ledger.settle(shipment, receipt);
      this.failures = 0;
    } catch (error) {
      await recount().catch(() => undefined);
      throw error;
    } finally {
      isUnderWay = false;
      clearInterval(counting);
    }
  }

  private noteTrouble(error: unknown): void {
    this.troubledAt = Date.now();
    this.ledger.fail(error);
  }

  private async recover(error: unknown, signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    this.ledger.fail(error);
    const delay = retryDelay(++this.failures);
    // A change may have mended the source, but more events are no reason to press a target that fails.
    const hasParcel = this.ledger.read().shipment !== undefined;
    const waited = hasParcel ? sleep(delay, undefined, { signal }) : this.bell.wait(delay, signal);
    await waited.catch(() => undefined);
  }
}
