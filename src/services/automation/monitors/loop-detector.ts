import type { MonitorEvent } from '../../../shared/monitors';
import type { Progress } from '../../conversations/progress';
import { DelayedLoopCheck, MEMORY_MS, type DeliveredRound } from './delayed-loop-check';
import { LoopCheck } from './loop-check';
import { advance, type Verdict } from './round';

const MAX_PATTERNS = 200;
const PATTERN_CHARS = 300;
/** A pattern that has arrived this often with no action close to it is treated as independent of the work. */
const INDEPENDENT_EVENTS = 3;

export const CHECKING =
  'Its own work may be causing its events. Deliveries wait while it checks whether they come without it.';
export const FEEDS_ITSELF =
  'It paused itself, because its own work causes its events: they followed each time it ran, and never came otherwise. ' +
  'Change its filter or its instruction before it goes on.';

type Text = Pick<MonitorEvent, 'body'>;

/**
 * Detects a feedback loop among all of a monitor's events, and within each pattern. A real error proves only that its
 * own pattern is independent, so it must not hide a loop in another pattern.
 */
export class LoopDetector {
  private readonly all = new LoopCheck();
  /** Ordered from least to most recently seen. */
  private readonly byPattern = new Map<
    string,
    { readonly prompt: LoopCheck; readonly delayed: DelayedLoopCheck }
  >();
  /** By delivery id, oldest first. */
  private readonly rounds = new Map<string, DeliveredRound>();

  private readonly delayedWaits: number[] = [];

  /** Call this before `observe` is called for the delivery. */
  noteDelivery(deliveryId: string, events: readonly Text[], now: number): void {
    for (const [id, { endedAt = now }] of this.rounds) if (now - endedAt > MEMORY_MS) this.rounds.delete(id);
    // The round counts as ended until `observe` sees it running.
    this.rounds.set(deliveryId, { startedAt: now, endedAt: now, patterns: new Set(events.map(patternOf)) });
  }

  observe(deliveryId: string, progress: Progress | undefined, now: number): void {
    const round = this.rounds.get(deliveryId);
    if (round) advance(round, progress, now);
    this.all.observe(deliveryId, progress, now);
    for (const [pattern, { prompt }] of this.byPattern)
      prompt.observe(deliveryId, progress, now, !round?.patterns.has(pattern));
  }

  /** Call `observe` for all running work first. */
  noteEvents(events: readonly Text[], mayBeOwn: boolean, now: number): void {
    const rounds = mayBeOwn ? [...this.rounds.values()] : [];
    const counts = new Map<string, number>();
    for (const pattern of events.map(patternOf)) counts.set(pattern, (counts.get(pattern) ?? 0) + 1);
    for (const [pattern, count] of counts) {
      const checks = this.byPattern.get(pattern) ?? {
        prompt: this.all.branch(now),
        delayed: new DelayedLoopCheck(pattern, this.delayedWaits),
      };
      this.byPattern.delete(pattern);
      this.byPattern.set(pattern, checks);
      checks.prompt.noteEvents(count, mayBeOwn, now);
      checks.delayed.noteEvent(rounds, now);
    }
    for (const pattern of [...this.byPattern.keys()].slice(0, -MAX_PATTERNS)) this.byPattern.delete(pattern);
    this.all.noteEvents(events.length, mayBeOwn, now);
  }

  /** Decides on the next delivery. `waiting` is the whole backlog, starting with that delivery's events. */
  verdict(waiting: readonly Text[], now: number): Verdict {
    const verdicts = [this.all.verdict(now)];
    for (const { prompt } of this.byPattern.values()) {
      const verdict = prompt.verdict(now);
      if (prompt.independentEvents < INDEPENDENT_EVENTS) verdicts.push(verdict);
    }
    // The delayed check waits a long time, so it must never block an event of another pattern.
    const pattern = waiting[0] && patternOf(waiting[0]);
    const delayed = this.byPattern.get(pattern ?? '')?.delayed;
    if (delayed?.isSuspect && waiting.every((event) => patternOf(event) === pattern))
      verdicts.push(delayed.verdict([...this.rounds.values()], now));
    if (verdicts.includes('pause')) return 'pause';
    return verdicts.includes('wait') ? 'wait' : 'go';
  }
}

/** The start of the event's text, with each word that has a digit (a time, an id) replaced by 0. */
function patternOf({ body }: Text): string {
  return body.slice(0, PATTERN_CHARS).replace(/[\w-]+/g, (word) => (/\d/.test(word) ? '0' : word));
}
