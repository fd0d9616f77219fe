import { FREE_ROUNDS, GRACE_MS, QUIET_CHECKS, type Round, type Verdict } from './round';

/** Checking for a slower loop would block real events for hours. */
const MAX_DELAY_MS = 30 * 60_000;
/** Below 2, so that a steady source's second event is too late to be attributed to the round before the first. */
const TOLERANCE = 1.8;
/** The first check lasts this many delays. Each later one doubles, since a short one can pass by chance. */
const CHECK_DELAYS = 3;
/** The most needless waits allowed for one pattern, and per day for all patterns together. */
const MAX_FALSE_ALARMS = 2;
/** A pattern that has broken this many chains within a day is treated as random. */
const MAX_BREAKS = 3;
const DAY_MS = 24 * 60 * 60_000;
export const MEMORY_MS = MAX_DELAY_MS * CHECK_DELAYS * 2 ** QUIET_CHECKS;

export interface DeliveredRound extends Round {
  readonly patterns: ReadonlySet<string>;
}

/** Rounds that were each followed by an event after about the same delay. */
interface Chain {
  readonly delayMs: number;
  readonly links: Set<Round>;
  quietChecks: number;
  hasHeld?: boolean;
  /** When the last check let a trial delivery through. Cleared when the event that follows it arrives. */
  releasedAt?: number;
}

/**
 * Detects a feedback loop whose events of one pattern come some time after the work, as those of a CI build do. A
 * steady source looks the same, but keeps producing events while deliveries are blocked.
 */
export class DelayedLoopCheck {
  private chain?: Chain;
  private falseAlarms = 0;
  private breaks: number[] = [];
  private restartedAt = -Infinity;

  constructor(
    private readonly pattern: string,
    /** When each wait began, shared by all of the monitor's patterns. A wait that finds a loop is the last. */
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

  /** Decides on the next delivery. Call this only while `isSuspect` is true. */
  verdict(rounds: readonly DeliveredRound[], now: number): Verdict {
    const { chain } = this;
    const isResting = isWithinDay(this.waits.at(-MAX_FALSE_ALARMS), now);
    if (!chain || (isResting && !chain.hasHeld)) return 'go';
    const { delayMs, releasedAt } = chain;
    if (releasedAt !== undefined) {
      const trial = rounds.find((round) => this.isOwn(round) && round.startedAt >= releasedAt);
      if (!trial) return 'go';
      if (trial.endedAt === undefined || delayOf(trial, now) <= delayMs * TOLERANCE) return 'wait';
      this.restart([], now);
      return 'go';
    }
    if (!chain.hasHeld) this.waits.push(now);
    chain.hasHeld = true;
    const lengths = [...chain.links].map(({ startedAt, actedAt = startedAt }) => actedAt - startedAt);
    const checkMs = delayMs * CHECK_DELAYS * 2 ** chain.quietChecks + 2 * Math.max(...lengths);
    if (rounds.some((round) => round.endedAt === undefined || delayOf(round, now) < checkMs)) return 'wait';
    if (++chain.quietChecks >= QUIET_CHECKS) return 'pause';
    chain.releasedAt = now;
    return 'go';
  }

  /** Drops the chain. The event that broke it may start a new one, unless deliveries were already being blocked. */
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

  /** Whether the round has this pattern, started after the last restart, and has not been followed by an event. */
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
