import { setTimeout as sleep } from 'node:timers/promises';
import type { MonitorConfig } from '../../../shared/monitors';
import { Bell } from '../../platform/bell';
import type { Disposable } from '../../platform/events';
import { Serial } from '../../platform/serial';
import type { Shipment } from './monitor-store';
import { Arrivals } from './arrivals';
import type { Ledger } from './ledger';
import { CHECKING, FEEDS_ITSELF, LoopDetector } from './loop-detector';
import { holdOff, retryDelay, type Pace } from './pace';
import { pack } from './parcels';
import type { Reading, Source } from './sources/source';
import type { Target } from '../targets/target';
import type { WorkTracker } from './work-tracker';

export const MAX_BACKLOG = 1000;
const RECOUNT_MS = 1000;
/** After a source error, such as a command's exit, the monitor shows as failing this long or until an event comes. */
const TROUBLE_LASTS_MS = 90_000;

/** The parts that only a process able to deliver has. A collector has none. */
export interface Destination {
  readonly target: Target;
  readonly tracker: WorkTracker;
}

/** Delivers one monitor's events to its target, one batch at a time to keep their order. */
export class Courier {
  private readonly bell = new Bell();
  private readonly loops = new LoopDetector();
  private readonly source: Source;
  private readonly arrivals: Arrivals;
  private waiting: Reading['events'] = [];
  private watching?: AsyncDisposable | Disposable;
  private troubledAt = -Infinity;
  private failures = 0;
  private isCountStale = false;

  constructor(
    private readonly config: MonitorConfig,
    createSource: () => Source,
    /** Without a destination, events are only collected and counted. */
    private readonly destination: Destination | undefined,
    private readonly ledger: Ledger,
    private readonly pace: Pace,
    private readonly mask: (text: string) => string,
  ) {
    this.source = createSource();
    this.arrivals = new Arrivals(createSource(), MAX_BACKLOG);
  }

  readonly wake = (): void => {
    this.isCountStale = true;
    this.bell.ring();
  };

  /** Another process has stored events, or asked for a retry. */
  hear(): void {
    this.wake();
    this.destination?.tracker.wake();
  }

  async run(signal: AbortSignal): Promise<void> {
    const { target, tracker } = this.destination ?? {};
    tracker?.onProgress(({ id, progress }) => this.loops.observe(id, progress, performance.now()));
    const ended = new AbortController();
    const tracking = tracker?.run(AbortSignal.any([signal, ended.signal]));
    try {
      while (!signal.aborted) await this.step(signal).catch((error: unknown) => this.recover(error, signal));
    } finally {
      ended.abort();
      const { watching } = this;
      if (watching && 'dispose' in watching) watching.dispose();
      else await watching?.[Symbol.asyncDispose]();
      await Promise.all([target?.dispose(), tracking]);
    }
  }

  private async step(signal: AbortSignal): Promise<void> {
    const { source, destination, ledger, pace } = this;
    const { cursor, shipment, paused } = ledger.read();
    // The monitor was just paused, and the supervisor is about to stop this loop.
    if (paused) return sleep(RECOUNT_MS, undefined, { signal });
    if (cursor === undefined) return ledger.moveTo(await source.firstCursor());
    this.watching ??= await source.watch(this.wake, (error) => this.noteTrouble(error));
    if (!destination) return this.count(cursor, signal);
    if (shipment) return this.deliver(destination, shipment, cursor, signal);

    this.isCountStale = false;
    const reading = await this.read(cursor);
    if (reading.events.length === 0) return this.rest(reading, cursor, signal);
    this.troubledAt = -Infinity;
    const backlog = reading.events.length;
    const obstacle = await this.obstacle(destination.tracker);
    if (obstacle) {
      ledger.report({ backlog, failing: undefined, detail: obstacle });
      return sleep(RECOUNT_MS, undefined, { signal });
    }
    const { ms, flooded } = holdOff(ledger.deliveryTimes(pace.deliveriesPerMinute), Date.now(), pace);
    if (ms > 0) {
      const limit = `It has reached its limit of ${pace.deliveriesPerMinute} deliveries a minute.`;
      ledger.report({ backlog, failing: undefined, detail: flooded ? limit : undefined });
      return sleep(Math.min(ms, RECOUNT_MS), undefined, { signal });
    }
    const packed = pack(reading, this.config, source.label, this.mask);
    ledger.ship(packed);
    await this.deliver(destination, packed, cursor, signal, backlog);
  }

  private async read(cursor: string): Promise<Reading> {
    const { source, destination } = this;
    const reading = await source.read(cursor, MAX_BACKLOG);
    this.ledger.reportSource(reading);
    this.waiting = reading.events;
    const arrived = destination ? await this.arrivals.since(reading) : [];
    if (arrived.length === 0) return reading;
    const mayBeOwn = arrived.every((event) => source.mayBeOwn?.(event) ?? true);
    if (mayBeOwn) await destination?.tracker.check();
    this.loops.noteEvents(arrived, mayBeOwn, performance.now());
    return reading;
  }

  /** Why no new delivery may start. Pauses the monitor if it is in a feedback loop. */
  private async obstacle(tracker: WorkTracker): Promise<string | undefined> {
    await tracker.check();
    const obstacle = tracker.obstacle();
    if (obstacle) return obstacle;
    const verdict = this.loops.verdict(this.waiting, performance.now());
    if (verdict === 'pause') this.ledger.pause(FEEDS_ITSELF);
    return verdict === 'go' ? undefined : CHECKING;
  }

  private async count(cursor: string, signal: AbortSignal): Promise<void> {
    this.ledger.report({ backlog: (await this.read(cursor)).events.length });
    await sleep(RECOUNT_MS, undefined, { signal });
    await this.bell.wait(this.pace.pollMs, signal);
  }

  private async rest(reading: Reading, cursor: string, signal: AbortSignal): Promise<void> {
    const failing = Date.now() - this.troubledAt < TROUBLE_LASTS_MS || undefined;
    this.failures = 0;
    this.ledger.report({ backlog: 0, detail: undefined, failing });
    // The cursor passed filtered-out input. Read again at once, since more may follow.
    if (reading.cursor !== cursor) return this.ledger.moveTo(reading.cursor);
    await this.bell.wait(this.pace.pollMs, signal);
  }

  private async deliver(
    { target, tracker }: Destination,
    shipment: Shipment,
    cursor: string,
    signal: AbortSignal,
    backlog?: number,
  ): Promise<void> {
    const { ledger } = this;
    let isUnderWay = true;
    // Recounting the backlog and notifying peers happen on a timer, so that they never delay an event.
    this.isCountStale ||= backlog === undefined;
    const recount = new Serial().coalesce(async () => {
      const { isCountStale } = this;
      this.isCountStale = false;
      if (isCountStale && isUnderWay) backlog = (await this.read(cursor)).events.length;
      if (isUnderWay && backlog !== undefined) ledger.report({ backlog });
    });
    const waiting = (detail: string): void =>
      ledger.report({ detail, failing: undefined, ...(backlog && { backlog }) });
    // Ignore read errors here: the next step reports them.
    const counting = setInterval(() => void recount().catch(() => undefined), RECOUNT_MS);
    try {
      const receipt = await target.deliver(
        { ...shipment.parcel, mode: this.config.mode, variables: this.config.variables },
        {
          signal,
          sentTo: shipment.sentTo,
          sending: (sentTo) => ledger.ship({ ...shipment, sentTo }),
          waiting,
          admitted: async () => {
            for (;;) {
              await recount().catch(() => undefined);
              const obstacle = await this.obstacle(tracker);
              if (!obstacle) return;
              waiting(obstacle);
              await sleep(RECOUNT_MS, undefined, { signal });
            }
          },
        },
      );
      // Acknowledge before the cursor moves, so that it is repeated after a kill. A failure must not block events.
      await this.source.acknowledge?.(shipment.events).catch((error: unknown) => this.noteTrouble(error));
      this.loops.noteDelivery(shipment.parcel.id, shipment.events, performance.now());
      ledger.settle(shipment, receipt);
      tracker.wake();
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
    // A change may have fixed the source, so wake early for it. New events are no reason to retry a failing target.
    const hasParcel = this.ledger.read().shipment !== undefined;
    const waited = hasParcel ? sleep(delay, undefined, { signal }) : this.bell.wait(delay, signal);
    await waited.catch(() => undefined);
  }
}
