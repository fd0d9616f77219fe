import type { Progress } from '../../conversations/progress';
import { advance, FREE_ROUNDS, GRACE_MS, QUIET_CHECKS, type Round as Work, type Verdict } from './round';

const SHORTEST_CHECK_MS = 5000;

interface Round extends Work {
  /** An event was attributed to this round. */
  isFollowed?: boolean;
  /** The delivery had no event of the checked pattern. The round can explain such an event, but is not in the chain. */
  readonly isUnrelated?: boolean;
}

/** Events whose cause is not decided yet. */
interface Arrival {
  readonly at: number;
  readonly count: number;
  /** The rounds that were running, or had just acted. */
  readonly candidates: readonly Round[];
  /** The candidates that acted close to the time of arrival. */
  readonly suspects: Set<Round>;
}

/**
 * Distinguishes a feedback loop from a busy source. Both produce events while the work acts, but only a busy source
 * produces them in between. So after a few rounds with events, deliveries are blocked to see which it is.
 */
export class LoopCheck {
  /** By delivery id. */
  private readonly rounds = new Map<string, Round>();
  private readonly arrivals: Arrival[] = [];
  private quietChecks = 0;
  /** What has happened since the last check. */
  private since: 'nothing' | 'delivery' | 'event' = 'event';

  /** How many times events arrived with no action close in time. */
  independentEvents = 0;

  /** A partial check sees only one pattern's events. There are many such checks, so each needs more evidence. */
  constructor(private readonly isPartial = false) {}

  /** Creates a partial check. It starts with the active rounds, which may have caused its first event. */
  branch(now: number): LoopCheck {
    const check = new LoopCheck(true);
    for (const [id, round] of this.rounds)
      if (isActive(round, now)) check.rounds.set(id, { ...round, isFollowed: false });
    return check;
  }

  observe(deliveryId: string, progress: Progress | undefined, now: number, isUnrelated = false): void {
    const round = this.rounds.get(deliveryId) ?? { startedAt: now, isUnrelated };
    if (!this.rounds.has(deliveryId) && !isUnrelated && this.since === 'nothing') this.since = 'delivery';
    this.rounds.set(deliveryId, round);
    if (!advance(round, progress, now)) return;
    for (const { at, candidates, suspects } of this.arrivals)
      if (now - at < GRACE_MS && candidates.includes(round)) suspects.add(round);
  }

  /** Call `observe` for all running work first. */
  noteEvents(count: number, mayBeOwn: boolean, now: number): void {
    const rounds = mayBeOwn ? [...this.rounds.values()] : [];
    const candidates = rounds.filter((round) => isActive(round, now));
    const suspects = new Set(rounds.filter((round) => hasJustActed(round, now)));
    this.arrivals.push({ at: now, count, candidates, suspects });
    this.attribute(now);
  }

  verdict(now: number): Verdict {
    this.attribute(now);
    if (this.isPartial) this.endBrokenChain(now);
    const rounds = [...this.rounds.values()];
    const followed = rounds.filter(({ isFollowed }) => isFollowed);
    const inDoubt = new Set(this.arrivals.flatMap(({ candidates }) => candidates));
    const links = rounds.filter((round) => round.isFollowed || (inDoubt.has(round) && !round.isUnrelated));
    if (links.length < FREE_ROUNDS || this.since === 'nothing') return 'go';
    if (this.arrivals.length > 0) return 'wait';
    if (rounds.some((round) => isActive(round, now))) return 'wait';
    if (this.since === 'delivery') {
      this.reset(now);
      return 'go';
    }
    // A source that produced an event in every round by itself would produce one within two rounds' time.
    const lengths = followed.map(({ startedAt, actedAt = startedAt }) => 2 * (actedAt - startedAt));
    const lastActedAt = Math.max(...rounds.map(({ actedAt = 0 }) => actedAt));
    const checkMs = Math.max(SHORTEST_CHECK_MS, ...lengths) * (this.isPartial ? 2 : 1);
    if (now < lastActedAt + GRACE_MS + checkMs) return 'wait';
    if (++this.quietChecks >= QUIET_CHECKS) return 'pause';
    this.since = 'nothing';
    return 'go';
  }

  /** Attributes each event to one round. An event with no action close to it shows that the source is independent. */
  private attribute(now: number): void {
    for (const { at, count, candidates, suspects } of [...this.arrivals]) {
      const mayStillAct = candidates.some((round) => round.endedAt === undefined && !suspects.has(round));
      if (mayStillAct && now - at < GRACE_MS) return;
      this.arrivals.shift();
      const related = [...suspects].filter(({ isUnrelated }) => !isUnrelated);
      if (related.length > 0 || suspects.size === 0) this.since = 'event';
      if (suspects.size === 0) {
        this.independentEvents++;
        this.reset(now);
      }
      const open = related.filter(({ isFollowed }) => !isFollowed);
      for (const round of open.slice(0, count)) round.isFollowed = true;
    }
  }

  /** A finished round that caused no event of this pattern ends the chain. */
  private endBrokenChain(now: number): void {
    if (this.arrivals.length > 0) return;
    for (const [id, round] of this.rounds) {
      if (round.isFollowed || isActive(round, now)) continue;
      if (!round.isUnrelated) return this.reset(now);
      this.rounds.delete(id);
    }
  }

  private reset(now: number): void {
    this.quietChecks = 0;
    for (const [id, round] of this.rounds) {
      round.isFollowed = false;
      if (!isActive(round, now)) this.rounds.delete(id);
    }
  }
}

function isActive(round: Round, now: number): boolean {
  return round.endedAt === undefined || hasJustActed(round, now);
}

function hasJustActed({ actedAt = -Infinity }: Round, now: number): boolean {
  return now - actedAt < GRACE_MS;
}
