import type { MonitorEvent } from '../../../../shared/monitors';
import type { TurnProgress } from '../../../conversations';
import { DelayedLoopCheck, RETENTION_MS, type DeliveredRound } from './delayed-loop-check';
import { LoopCheck } from './loop-check';
import { updateRound, type LoopDecision } from './rounds';

const MAX_PATTERNS = 200;
const PATTERN_CHARS = 300;
/** A pattern that has arrived this often with no action close to it is treated as independent of the work. */
const INDEPENDENT_EVENTS = 3;

export const LOOP_CHECK_MESSAGE =
  'Its own work may be causing its events. Deliveries wait while it checks whether they come without it.';
export const LOOP_PAUSE_MESSAGE =
  'It paused itself, because its own work causes its events: they followed each time it ran, and never came otherwise. ' +
  'Change its filter or its instruction before it goes on.';

type EventText = Pick<MonitorEvent, 'body'>;

/**
 * Detects a feedback loop among all of a monitor's events, and within each pattern. A real error proves only that its
 * own pattern is independent, so it must not hide a loop in another pattern.
 */
export class LoopDetector {
  private readonly all = new LoopCheck();
  /** Ordered from least to most recently seen. */
  private readonly byPattern = new Map<
    string,
    { readonly immediate: LoopCheck; readonly delayed: DelayedLoopCheck }
  >();
  /** By delivery id, oldest first. */
  private readonly rounds = new Map<string, DeliveredRound>();

  private readonly delayedWaits: number[] = [];

  /** Call this before `observe` is called for the delivery. */
  recordDelivery(deliveryId: string, events: readonly EventText[], now: number): void {
    for (const [id, { endedAt = now }] of this.rounds)
      if (now - endedAt > RETENTION_MS) this.rounds.delete(id);
    // The round counts as ended until `observe` sees it running.
    const patterns = new Set(events.map(eventPattern));
    this.rounds.set(deliveryId, { startedAt: now, endedAt: now, patterns });
  }

  observe(deliveryId: string, progress: TurnProgress | undefined, now: number): void {
    const round = this.rounds.get(deliveryId);
    if (round) updateRound(round, progress, now);
    this.all.observe(deliveryId, progress, now);
    for (const [pattern, { immediate }] of this.byPattern)
      immediate.observe(deliveryId, progress, now, !round?.patterns.has(pattern));
  }

  /** Call `observe` for all running work first. */
  recordEvents(events: readonly EventText[], mayBeSelfCaused: boolean, now: number): void {
    const rounds = mayBeSelfCaused ? [...this.rounds.values()] : [];
    const counts = new Map<string, number>();
    for (const pattern of events.map(eventPattern)) counts.set(pattern, (counts.get(pattern) ?? 0) + 1);
    for (const [pattern, count] of counts) {
      const checks = this.byPattern.get(pattern) ?? {
        immediate: this.all.fork(now),
        delayed: new DelayedLoopCheck(pattern, this.delayedWaits),
      };
      this.byPattern.delete(pattern);
      this.byPattern.set(pattern, checks);
      checks.immediate.recordEvents(count, mayBeSelfCaused, now);
      checks.delayed.recordEvent(rounds, now);
    }
    for (const pattern of [...this.byPattern.keys()].slice(0, -MAX_PATTERNS)) this.byPattern.delete(pattern);
    this.all.recordEvents(events.length, mayBeSelfCaused, now);
  }

  /** Decides on the next delivery. `waiting` is the whole backlog, starting with that delivery's events. */
  decide(waiting: readonly EventText[], now: number): LoopDecision {
    const decisions = [this.all.decide(now)];
    for (const { immediate } of this.byPattern.values()) {
      const decision = immediate.decide(now);
      if (immediate.independentEvents < INDEPENDENT_EVENTS) decisions.push(decision);
    }
    // The delayed check waits a long time, so it must never block an event of another pattern.
    const pattern = waiting[0] && eventPattern(waiting[0]);
    const delayed = this.byPattern.get(pattern ?? '')?.delayed;
    if (delayed?.isSuspect && waiting.every((event) => eventPattern(event) === pattern))
      decisions.push(delayed.decide([...this.rounds.values()], now));
    if (decisions.includes('pause')) return 'pause';
    return decisions.includes('wait') ? 'wait' : 'go';
  }
}

/** The start of the event's text, with each word that has a digit (a time, an id) replaced by 0. */
function eventPattern({ body }: EventText): string {
  return body.slice(0, PATTERN_CHARS).replace(/[\w-]+/g, (word) => (/\d/.test(word) ? '0' : word));
}
