import type { MonitorEvent } from '../../shared/monitors';
import type { Progress } from '../conversations/progress';
import { LoopCheck, type Verdict } from './loop-check';

const MAX_PATTERNS = 200;
const PATTERN_CHARS = 300;
/** A pattern that has come this often by itself belongs to the source. */
const INDEPENDENT_EVENTS = 3;

export const CHECKING =
  'Events came while its own work ran. It waits to see whether they also come without it.';
export const FEEDS_ITSELF =
  'It paused itself, because its own work causes its events: they came whenever that ran, and never otherwise. ' +
  'Change its filter or its instruction before it goes on.';

type Text = Pick<MonitorEvent, 'body'>;

/**
 * Finds a loop among all of a monitor's events, and among those of each pattern. A real error shows only that events
 * like it come by themselves, so it must not hide a loop beside it.
 */
export class LoopDetector {
  private readonly all = new LoopCheck();
  /** The one that was seen last comes last. */
  private readonly byPattern = new Map<string, LoopCheck>();
  /** The patterns of each delivery that is not handled. */
  private readonly delivered = new Map<string, ReadonlySet<string>>();

  /** Call it before its work is observed. */
  noteDelivery(deliveryId: string, events: readonly Text[]): void {
    this.delivered.set(deliveryId, new Set(events.map(patternOf)));
  }

  observe(deliveryId: string, progress: Progress | undefined, now: number): void {
    const patterns = this.delivered.get(deliveryId);
    this.all.observe(deliveryId, progress, now);
    for (const [pattern, check] of this.byPattern)
      check.observe(deliveryId, progress, now, !patterns?.has(pattern));
    if (progress && progress.status !== 'running' && !progress.outage) this.delivered.delete(deliveryId);
  }

  /** New events were noticed. Call `observe` for all running work first. */
  noteEvents(events: readonly Text[], mayBeOwn: boolean, now: number): void {
    const counts = new Map<string, number>();
    for (const pattern of events.map(patternOf)) counts.set(pattern, (counts.get(pattern) ?? 0) + 1);
    for (const [pattern, count] of counts) {
      const check = this.byPattern.get(pattern) ?? this.all.branch(now);
      this.byPattern.delete(pattern);
      this.byPattern.set(pattern, check);
      check.noteEvents(count, mayBeOwn, now);
    }
    for (const pattern of [...this.byPattern.keys()].slice(0, -MAX_PATTERNS)) this.byPattern.delete(pattern);
    this.all.noteEvents(events.length, mayBeOwn, now);
  }

  /** About the next delivery. */
  verdict(now: number): Verdict {
    const verdicts = [this.all.verdict(now)];
    for (const check of this.byPattern.values()) {
      const verdict = check.verdict(now);
      if (check.independentEvents < INDEPENDENT_EVENTS) verdicts.push(verdict);
    }
    if (verdicts.includes('pause')) return 'pause';
    return verdicts.includes('hold') ? 'hold' : 'go';
  }
}

/** Its text without the words that have a digit, such as times and ids. */
function patternOf({ body }: Text): string {
  return body.slice(0, PATTERN_CHARS).replace(/[\w-]+/g, (word) => (/\d/.test(word) ? '0' : word));
}
