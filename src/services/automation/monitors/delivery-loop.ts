import { setTimeout as sleep } from 'node:timers/promises';
import type { MonitorConfig } from '../../../shared/monitors';
import { SerialQueue } from '../../platform/serial-queue';
import { WakeSignal } from '../../platform/wake-signal';
import type { DeliveryTarget } from '../targets';
import type { DeliveryTracker } from './delivery-tracker';
import { buildBatch } from './event-batches';
import { LOOP_CHECK_MESSAGE, LOOP_PAUSE_MESSAGE, LoopDetector } from './loop-detection/loop-detector';
import type { MonitorStateWriter } from './monitor-state-writer';
import type { InFlightBatch } from './monitor-store';
import { NewEventDetector } from './new-event-detector';
import { deliveryRetryDelay, throttleDelay, type RateLimits } from './rate-limits';
import type { EventPage, MonitorSource, SourceWatch } from './sources/monitor-source';

export const MAX_BACKLOG = 1000;
const RECOUNT_MS = 1000;
/** After a source error, such as a command's exit, the monitor shows as failing this long or until an event comes. */
const SOURCE_FAILING_MS = 90_000;

/** The parts that only a process able to deliver has. A collector has none. */
export interface DeliveryDestination {
  readonly target: DeliveryTarget;
  readonly tracker: DeliveryTracker;
}

/** Delivers one monitor's events to its target, one batch at a time to keep their order. */
export class DeliveryLoop {
  private readonly wakeSignal = new WakeSignal();
  private readonly loopDetector = new LoopDetector();
  private readonly source: MonitorSource;
  private readonly newEvents: NewEventDetector;
  private waiting: EventPage['events'] = [];
  private sourceWatch?: SourceWatch;
  private sourceFailedAt = -Infinity;
  private failures = 0;
  private isCountStale = false;

  constructor(
    private readonly config: MonitorConfig,
    createSource: () => MonitorSource,
    /** Without a destination, events are only collected and counted. */
    private readonly destination: DeliveryDestination | undefined,
    private readonly state: MonitorStateWriter,
    private readonly limits: RateLimits,
    private readonly mask: (text: string) => string,
  ) {
    this.source = createSource();
    this.newEvents = new NewEventDetector(createSource(), MAX_BACKLOG);
  }

  readonly wake = (): void => {
    this.isCountStale = true;
    this.wakeSignal.wake();
  };

  /** Another process has stored events, or asked for a retry. */
  onPeerChange(): void {
    this.wake();
    this.destination?.tracker.wake();
  }

  async run(signal: AbortSignal): Promise<void> {
    const { target, tracker } = this.destination ?? {};
    tracker?.onProgress(({ id, progress }) => this.loopDetector.observe(id, progress, performance.now()));
    const ended = new AbortController();
    const tracking = tracker?.run(AbortSignal.any([signal, ended.signal]));
    try {
      while (!signal.aborted) await this.step(signal).catch((error: unknown) => this.backOff(error, signal));
    } finally {
      ended.abort();
      const { sourceWatch } = this;
      if (sourceWatch && 'dispose' in sourceWatch) sourceWatch.dispose();
      else await sourceWatch?.[Symbol.asyncDispose]();
      await Promise.all([target?.dispose(), tracking]);
    }
  }

  private async step(signal: AbortSignal): Promise<void> {
    const { source, destination, state, limits } = this;
    const { cursor, shipment: inFlight, paused } = state.read();
    // The monitor was just paused, and the supervisor is about to stop this loop.
    if (paused) return sleep(RECOUNT_MS, undefined, { signal });
    if (cursor === undefined) return state.setCursor(await source.firstCursor());
    this.sourceWatch ??= await source.watch(this.wake, (error) => this.onSourceError(error));
    if (!destination) return this.countBacklog(cursor, signal);
    if (inFlight) return this.deliver(destination, inFlight, cursor, signal);

    this.isCountStale = false;
    const page = await this.read(cursor);
    if (page.events.length === 0) return this.idle(page, cursor, signal);
    this.sourceFailedAt = -Infinity;
    const backlog = page.events.length;
    const blockedReason = await this.blockedReason(destination.tracker);
    if (blockedReason) {
      state.updateStatus({ backlog, failing: undefined, detail: blockedReason });
      return sleep(RECOUNT_MS, undefined, { signal });
    }
    const times = state.deliveryTimes(limits.deliveriesPerMinute);
    const { ms, isRateLimited } = throttleDelay(times, Date.now(), limits);
    if (ms > 0) {
      const limit = `It has reached its limit of ${limits.deliveriesPerMinute} deliveries a minute.`;
      state.updateStatus({ backlog, failing: undefined, detail: isRateLimited ? limit : undefined });
      return sleep(Math.min(ms, RECOUNT_MS), undefined, { signal });
    }
    const next = buildBatch(page, this.config, source.label, this.mask);
    state.setInFlight(next);
    await this.deliver(destination, next, cursor, signal, backlog);
  }

  private async read(cursor: string): Promise<EventPage> {
    const { source, destination } = this;
    const page = await source.read(cursor, MAX_BACKLOG);
    this.state.updateSourceStatus(page);
    this.waiting = page.events;
    const arrived = destination ? await this.newEvents.detect(page) : [];
    if (arrived.length === 0) return page;
    const mayBeSelfCaused = arrived.every((event) => source.mayBeSelfCaused?.(event) ?? true);
    if (mayBeSelfCaused) await destination?.tracker.check();
    this.loopDetector.recordEvents(arrived, mayBeSelfCaused, performance.now());
    return page;
  }

  /** Why no new delivery may start. Pauses the monitor if it is in a feedback loop. */
  private async blockedReason(tracker: DeliveryTracker): Promise<string | undefined> {
    await tracker.check();
    const blockedReason = tracker.blockedReason();
    if (blockedReason) return blockedReason;
    const decision = this.loopDetector.decide(this.waiting, performance.now());
    if (decision === 'pause') this.state.pause(LOOP_PAUSE_MESSAGE);
    return decision === 'go' ? undefined : LOOP_CHECK_MESSAGE;
  }

  private async countBacklog(cursor: string, signal: AbortSignal): Promise<void> {
    this.state.updateStatus({ backlog: (await this.read(cursor)).events.length });
    await sleep(RECOUNT_MS, undefined, { signal });
    await this.wakeSignal.wait(this.limits.pollMs, signal);
  }

  private async idle(page: EventPage, cursor: string, signal: AbortSignal): Promise<void> {
    const failing = Date.now() - this.sourceFailedAt < SOURCE_FAILING_MS || undefined;
    this.failures = 0;
    this.state.updateStatus({ backlog: 0, detail: undefined, failing });
    // The cursor passed filtered-out input. Read again at once, since more may follow.
    if (page.cursor !== cursor) return this.state.setCursor(page.cursor);
    await this.wakeSignal.wait(this.limits.pollMs, signal);
  }

  private async deliver(
    { target, tracker }: DeliveryDestination,
    inFlight: InFlightBatch,
    cursor: string,
    signal: AbortSignal,
    backlog?: number,
  ): Promise<void> {
    const { state } = this;
    let isDelivering = true;
    // Recounting the backlog and notifying peers happen on a timer, so that they never delay an event.
    this.isCountStale ||= backlog === undefined;
    const recount = new SerialQueue().coalesce(async () => {
      const { isCountStale } = this;
      this.isCountStale = false;
      if (isCountStale && isDelivering) backlog = (await this.read(cursor)).events.length;
      if (isDelivering && backlog !== undefined) state.updateStatus({ backlog });
    });
    const waiting = (detail: string): void =>
      state.updateStatus({ detail, failing: undefined, ...(backlog && { backlog }) });
    // Ignore read errors here: the next step reports them.
    const recountTimer = setInterval(() => void recount().catch(() => undefined), RECOUNT_MS);
    try {
      const receipt = await target.deliver(
        { ...inFlight.parcel, mode: this.config.mode, variables: this.config.variables },
        {
          signal,
          sentTo: inFlight.sentTo,
          sending: (sentTo) => state.setInFlight({ ...inFlight, sentTo }),
          waiting,
          waitUntilAllowed: async () => {
            for (;;) {
              await recount().catch(() => undefined);
              const blockedReason = await this.blockedReason(tracker);
              if (!blockedReason) return;
              waiting(blockedReason);
              await sleep(RECOUNT_MS, undefined, { signal });
            }
          },
        },
      );
      // Acknowledge before the cursor moves, so that it is repeated after a kill. A failure must not block events.
      await this.source.acknowledge?.(inFlight.events).catch((error: unknown) => this.onSourceError(error));
      this.loopDetector.recordDelivery(inFlight.parcel.id, inFlight.events, performance.now());
      state.recordDelivery(inFlight, receipt);
      tracker.wake();
      this.failures = 0;
    } catch (error) {
      await recount().catch(() => undefined);
      throw error;
    } finally {
      isDelivering = false;
      clearInterval(recountTimer);
    }
  }

  private onSourceError(error: unknown): void {
    this.sourceFailedAt = Date.now();
    this.state.recordError(error);
  }

  private async backOff(error: unknown, signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    this.state.recordError(error);
    const delay = deliveryRetryDelay(++this.failures);
    // A change may have fixed the source, so wake early for it. New events are no reason to retry a failing target.
    const hasInFlight = this.state.read().shipment !== undefined;
    const waited = hasInFlight ? sleep(delay, undefined, { signal }) : this.wakeSignal.wait(delay, signal);
    await waited.catch(() => undefined);
  }
}
