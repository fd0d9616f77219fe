import type { TurnProgress } from '../../../conversations';
import { GRACE_MS, MIN_ROUNDS, QUIET_CHECKS, updateRound, type LoopDecision, type WorkRound } from './rounds';

const SHORTEST_CHECK_MS = 5000;

interface CheckedRound extends WorkRound {
  /** An event was attributed to this round. */
  hadEvent?: boolean;
  /** The delivery had no event of the checked pattern. The round can explain such an event, but is not in the chain. */
  readonly isUnrelated?: boolean;
}

/** Events whose cause is not decided yet. */
interface Arrival {
  readonly at: number;
  readonly count: number;
  /** The rounds that were running, or had just acted. */
  readonly candidates: readonly CheckedRound[];
  /** The candidates that acted close to the time of arrival. */
  readonly suspects: Set<CheckedRound>;
}

/**
 * Distinguishes a feedback loop from a busy source. Both produce events while the work acts, but only a busy source
 * produces them in between. So after a few rounds with events, deliveries are blocked to see which it is.
 */
export class LoopCheck {
  /** By delivery id. */
  private readonly rounds = new Map<string, CheckedRound>();
  private readonly arrivals: Arrival[] = [];
  private quietChecks = 0;
  /** What has happened since the last check. */
  private sinceCheck: 'nothing' | 'delivery' | 'event' = 'event';

  /** How many times events arrived with no action close in time. */
  independentEvents = 0;

  /** A partial check sees only one pattern's events. There are many such checks, so each needs more evidence. */
  constructor(private readonly isPartial = false) {}

  /** Creates a partial check. It starts with the active rounds, which may have caused its first event. */
  fork(now: number): LoopCheck {
    const check = new LoopCheck(true);
    for (const [id, round] of this.rounds)
      if (isActive(round, now)) check.rounds.set(id, { ...round, hadEvent: false });
    return check;
  }

  observe(deliveryId: string, progress: TurnProgress | undefined, now: number, isUnrelated = false): void {
    const round = this.rounds.get(deliveryId) ?? { startedAt: now, isUnrelated };
    if (!this.rounds.has(deliveryId) && !isUnrelated && this.sinceCheck === 'nothing')
      this.sinceCheck = 'delivery';
    this.rounds.set(deliveryId, round);
    if (!updateRound(round, progress, now)) return;
    for (const { at, candidates, suspects } of this.arrivals)
      if (now - at < GRACE_MS && candidates.includes(round)) suspects.add(round);
  }

  /** Call `observe` for all running work first. */
  recordEvents(count: number, mayBeSelfCaused: boolean, now: number): void {
    const rounds = mayBeSelfCaused ? [...this.rounds.values()] : [];
    const candidates = rounds.filter((round) => isActive(round, now));
    const suspects = new Set(rounds.filter((round) => hasJustActed(round, now)));
    this.arrivals.push({ at: now, count, candidates, suspects });
    this.attribute(now);
  }

  decide(now: number): LoopDecision {
    this.attribute(now);
    if (this.isPartial) this.endBrokenChain(now);
    const rounds = [...this.rounds.values()];
    const withEvent = rounds.filter(({ hadEvent }) => hadEvent);
    const undecided = new Set(this.arrivals.flatMap(({ candidates }) => candidates));
    const links = rounds.filter((round) => round.hadEvent || (undecided.has(round) && !round.isUnrelated));
    if (links.length < MIN_ROUNDS || this.sinceCheck === 'nothing') return 'go';
    if (this.arrivals.length > 0) return 'wait';
    if (rounds.some((round) => isActive(round, now))) return 'wait';
    if (this.sinceCheck === 'delivery') {
      this.reset(now);
      return 'go';
    }
    // A source that produced an event in every round by itself would produce one within two rounds' time.
    const lengths = withEvent.map(({ startedAt, actedAt = startedAt }) => 2 * (actedAt - startedAt));
    const lastActedAt = Math.max(...rounds.map(({ actedAt = 0 }) => actedAt));
    const checkMs = Math.max(SHORTEST_CHECK_MS, ...lengths) * (this.isPartial ? 2 : 1);
    if (now < lastActedAt + GRACE_MS + checkMs) return 'wait';
    if (++this.quietChecks >= QUIET_CHECKS) return 'pause';
    this.sinceCheck = 'nothing';
    return 'go';
  }

  /** Attributes each event to one round. An event with no action close to it shows that the source is independent. */
  private attribute(now: number): void {
    for (const { at, count, candidates, suspects } of [...this.arrivals]) {
      const mayStillAct = candidates.some((round) => round.endedAt === undefined && !suspects.has(round));
      if (mayStillAct && now - at < GRACE_MS) return;
      this.arrivals.shift();
      const related = [...suspects].filter(({ isUnrelated }) => !isUnrelated);
      if (related.length > 0 || suspects.size === 0) this.sinceCheck = 'event';
      if (suspects.size === 0) {
        this.independentEvents++;
        this.reset(now);
      }
      const open = related.filter(({ hadEvent }) => !hadEvent);
      for (const round of open.slice(0, count)) round.hadEvent = true;
    }
  }

  /** A finished round that caused no event of this pattern ends the chain. */
  private endBrokenChain(now: number): void {
    if (this.arrivals.length > 0) return;
    for (const [id, round] of this.rounds) {
      if (round.hadEvent || isActive(round, now)) continue;
      if (!round.isUnrelated) return this.reset(now);
      this.rounds.delete(id);
    }
  }

  private reset(now: number): void {
    this.quietChecks = 0;
    for (const [id, round] of this.rounds) {
      round.hadEvent = false;
      if (!isActive(round, now)) this.rounds.delete(id);
    }
  }
}

function isActive(round: CheckedRound, now: number): boolean {
  return round.endedAt === undefined || hasJustActed(round, now);
}

function hasJustActed({ actedAt = -Infinity }: CheckedRound, now: number): boolean {
  return now - actedAt < GRACE_MS;
}
