import type { Progress } from '../../conversations/progress';
import { advance, FREE_ROUNDS, GRACE_MS, QUIET_CHECKS, type Round as Work, type Verdict } from './round';

const SHORTEST_CHECK_MS = 5000;

interface Round extends Work {
  /** An event came while it acted. */
  isFollowed?: boolean;
  /** Its delivery had none of the events that are checked. It can explain one, but is no link of their chain. */
  readonly isUnrelated?: boolean;
}

/** Events whose cause is not decided yet. */
interface Arrival {
  readonly at: number;
  readonly count: number;
  /** The rounds that were running, or had just acted. */
  readonly candidates: readonly Round[];
  /** Those of them that have acted close to it. */
  readonly suspects: Set<Round>;
}

/**
 * Tells a monitor that feeds itself from one with a busy source. Both get events while their work acts, but only
 * the busy one gets them while it does not. So after a few such rounds, deliveries are held to see which it is.
 */
export class LoopCheck {
  /** By delivery id. */
  private readonly rounds = new Map<string, Round>();
  private readonly arrivals: Arrival[] = [];
  private quietChecks = 0;
  /** What has happened since the last check. */
  private since: 'nothing' | 'delivery' | 'event' = 'event';

  /** How often an event has come with no action close to it. */
  independentEvents = 0;

  /** With `isPartial` it gets only some of the source's events. There are many such checks, so each asks for more proof. */
  constructor(private readonly isPartial = false) {}

  /** A check for some of the events, which begins with the work that may have caused the first. */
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

  /** New events were noticed. Call `observe` for all running work first. */
  noteEvents(count: number, mayBeOwn: boolean, now: number): void {
    const rounds = mayBeOwn ? [...this.rounds.values()] : [];
    const candidates = rounds.filter((round) => isActive(round, now));
    const suspects = new Set(rounds.filter((round) => hasJustActed(round, now)));
    this.arrivals.push({ at: now, count, candidates, suspects });
    this.attribute(now);
  }

  /** About the next delivery. */
  verdict(now: number): Verdict {
    this.attribute(now);
    if (this.isPartial) this.endBrokenChain(now);
    const rounds = [...this.rounds.values()];
    const followed = rounds.filter(({ isFollowed }) => isFollowed);
    const inDoubt = new Set(this.arrivals.flatMap(({ candidates }) => candidates));
    const links = rounds.filter((round) => round.isFollowed || (inDoubt.has(round) && !round.isUnrelated));
    if (links.length < FREE_ROUNDS || this.since === 'nothing') return 'go';
    if (this.arrivals.length > 0) return 'hold';
    if (rounds.some((round) => isActive(round, now))) return 'hold';
    if (this.since === 'delivery') {
      this.reset(now);
      return 'go';
    }
    // A source that had an event in each round by itself would have one in the time of two.
    const lengths = followed.map(({ startedAt, actedAt = startedAt }) => 2 * (actedAt - startedAt));
    const lastActedAt = Math.max(...rounds.map(({ actedAt = 0 }) => actedAt));
    const checkMs = Math.max(SHORTEST_CHECK_MS, ...lengths) * (this.isPartial ? 2 : 1);
    if (now < lastActedAt + GRACE_MS + checkMs) return 'hold';
    if (++this.quietChecks >= QUIET_CHECKS) return 'pause';
    this.since = 'nothing';
    return 'go';
  }

  /** Each event counts for one round. One that no action was close to shows that the source has events of its own. */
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

  /** A round that caused no such event ends the chain. */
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
