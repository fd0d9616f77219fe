import { FREE_ROUNDS, GRACE_MS, QUIET_CHECKS, type Round, type Verdict } from './round';

/** Checking for a slower loop would hold real events for hours. */
const MAX_DELAY_MS = 30 * 60_000;
/** Below 2, so that the second event of a steady source is too late to be from the round before the first. */
const TOLERANCE = 1.8;
/** How many delays long the first check is. Each further one is twice as long, since chance can pass a short one. */
const CHECK_DELAYS = 3;
/** Needless waits for one pattern, and in a day for all of them together. */
const MAX_FALSE_ALARMS = 2;
/** A pattern that has broken this many chains within a day comes at random. */
const MAX_BREAKS = 3;
const DAY_MS = 24 * 60 * 60_000;
/** A round that ended longer ago than this no longer matters. */
export const MEMORY_MS = MAX_DELAY_MS * CHECK_DELAYS * 2 ** QUIET_CHECKS;

export interface DeliveredRound extends Round {
  /** Of its events. */
  readonly patterns: ReadonlySet<string>;
}

/** Rounds that were each followed by an event after about the same delay. */
interface Chain {
  readonly delayMs: number;
  readonly links: Set<Round>;
  quietChecks: number;
  hasHeld?: boolean;
  /** When the last check let a delivery go, until that has had its event. */
  releasedAt?: number;
}

/**
 * Finds a loop whose events of one pattern come a while after the work, as those of a CI build do. A steady source
 * looks the same, but goes on while deliveries are held.
 */
export class DelayedLoopCheck {
  private chain?: Chain;
  private falseAlarms = 0;
  private breaks: number[] = [];
  private restartedAt = -Infinity;

  constructor(
    private readonly pattern: string,
    /** When each of the monitor's checks began to wait. A wait that finds a loop is the last. */
    private readonly waits: number[],
  ) {}

  get isSuspect(): boolean {
    return (this.chain?.links.size ?? 0) >= FREE_ROUNDS;
  }

  /** `rounds` are oldest first. */
  noteEvent(rounds: readonly DeliveredRound[], now: number): void {
    const { chain } = this;
    const causes = rounds.filter(
      (round) =>
        chain && (this.isOwn(round) || chain.links.has(round)) && isAbout(delayOf(round, now), chain.delayMs),
    );
    if (!chain || causes.length === 0) return this.restart(rounds, now);
    const link = causes.find((round) => !chain.links.has(round));
    if (!link) return;
    chain.links.add(link);
    chain.releasedAt = undefined;
  }

  /** About the next delivery, while it `isSuspect`. */
  verdict(rounds: readonly DeliveredRound[], now: number): Verdict {
    const { chain } = this;
    const isResting = isWithinDay(this.waits.at(-MAX_FALSE_ALARMS), now);
    if (!chain || (isResting && !chain.hasHeld)) return 'go';
    const { delayMs, releasedAt } = chain;
    if (releasedAt !== undefined) {
      const trial = rounds.find((round) => this.isOwn(round) && round.startedAt >= releasedAt);
      if (!trial) return 'go';
      if (trial.endedAt === undefined || delayOf(trial, now) <= delayMs * TOLERANCE) return 'hold';
      this.restart([], now);
      return 'go';
    }
    if (!chain.hasHeld) this.waits.push(now);
    chain.hasHeld = true;
    const lengths = [...chain.links].map(({ startedAt, actedAt = startedAt }) => actedAt - startedAt);
    const checkMs = delayMs * CHECK_DELAYS * 2 ** chain.quietChecks + 2 * Math.max(...lengths);
    if (rounds.some((round) => round.endedAt === undefined || delayOf(round, now) < checkMs)) return 'hold';
    if (++chain.quietChecks >= QUIET_CHECKS) return 'pause';
    chain.releasedAt = now;
    return 'go';
  }

  /** The event fits no round of the chain, but may be the first of another, unless it came during a wait. */
  private restart(rounds: readonly DeliveredRound[], now: number): void {
    const hasHeld = this.chain?.hasHeld;
    const isSoon = rounds.some((round) => this.isOwn(round) && delayOf(round, now) <= MAX_DELAY_MS);
    if (isSoon) this.breaks = [...this.breaks, now].slice(-MAX_BREAKS);
    const isTrusted = this.falseAlarms >= MAX_FALSE_ALARMS || isWithinDay(this.breaks.at(-MAX_BREAKS), now);
    if (hasHeld) this.falseAlarms++;
    const recent = hasHeld ? [] : rounds.filter((round) => delayOf(round, now) <= MAX_DELAY_MS);
    const cause = recent.find((round) => this.isUnexplained(round)) ?? recent.at(-1);
    this.restartedAt = now;
    const delayMs = cause ? delayOf(cause, now) : 0;
    const mayBegin = cause && delayMs >= GRACE_MS / TOLERANCE && !isTrusted;
    this.chain = mayBegin ? { delayMs, links: new Set([cause]), quietChecks: 0 } : undefined;
  }

  /** Work for this pattern, since the chain began, that has had no event. */
  private isUnexplained(round: DeliveredRound): boolean {
    return this.isOwn(round) && round.startedAt >= this.restartedAt && !this.chain?.links.has(round);
  }

  private isOwn({ patterns }: DeliveredRound): boolean {
    return patterns.has(this.pattern);
  }
}

function delayOf({ actedAt = -Infinity }: Round, now: number): number {
  return now - actedAt;
}

function isWithinDay(at: number | undefined, now: number): boolean {
  return at !== undefined && now - at < DAY_MS;
}

function isAbout(ms: number, expectedMs: number): boolean {
  return ms >= expectedMs / TOLERANCE && ms <= expectedMs * TOLERANCE;
}
