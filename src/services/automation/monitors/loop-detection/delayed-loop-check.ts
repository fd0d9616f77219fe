import { GRACE_MS, MIN_ROUNDS, QUIET_CHECKS, type LoopDecision, type WorkRound } from './rounds';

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
export const RETENTION_MS = MAX_DELAY_MS * CHECK_DELAYS * 2 ** QUIET_CHECKS;

export interface DeliveredRound extends WorkRound {
  readonly patterns: ReadonlySet<string>;
}

/** Rounds that were each followed by an event after about the same delay. */
interface Chain {
  readonly delayMs: number;
  readonly links: Set<WorkRound>;
  quietChecks: number;
  hasBlocked?: boolean;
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
    return (this.chain?.links.size ?? 0) >= MIN_ROUNDS;
  }

  /** `rounds` are oldest first. */
  recordEvent(rounds: readonly DeliveredRound[], now: number): void {
    const { chain } = this;
    const causes = rounds.filter(
      (round) =>
        chain &&
        (this.matches(round) || chain.links.has(round)) &&
        isAbout(idleMs(round, now), chain.delayMs),
    );
    if (!chain || causes.length === 0) return this.restart(rounds, now);
    const link = causes.find((round) => !chain.links.has(round));
    if (!link) return;
    chain.links.add(link);
    chain.releasedAt = undefined;
  }

  /** Decides on the next delivery. Call this only while `isSuspect` is true. */
  decide(rounds: readonly DeliveredRound[], now: number): LoopDecision {
    const { chain } = this;
    const isSuspended = isWithinDay(this.waits.at(-MAX_FALSE_ALARMS), now);
    if (!chain || (isSuspended && !chain.hasBlocked)) return 'go';
    const { delayMs, releasedAt } = chain;
    if (releasedAt !== undefined) {
      const trial = rounds.find((round) => this.matches(round) && round.startedAt >= releasedAt);
      if (!trial) return 'go';
      if (trial.endedAt === undefined || idleMs(trial, now) <= delayMs * TOLERANCE) return 'wait';
      this.restart([], now);
      return 'go';
    }
    if (!chain.hasBlocked) this.waits.push(now);
    chain.hasBlocked = true;
    const lengths = [...chain.links].map(({ startedAt, actedAt = startedAt }) => actedAt - startedAt);
    const checkMs = delayMs * CHECK_DELAYS * 2 ** chain.quietChecks + 2 * Math.max(...lengths);
    if (rounds.some((round) => round.endedAt === undefined || idleMs(round, now) < checkMs)) return 'wait';
    if (++chain.quietChecks >= QUIET_CHECKS) return 'pause';
    chain.releasedAt = now;
    return 'go';
  }

  /** Drops the chain. The event that broke it may start a new one, unless deliveries were already being blocked. */
  private restart(rounds: readonly DeliveredRound[], now: number): void {
    const hasBlocked = this.chain?.hasBlocked;
    const isSoon = rounds.some((round) => this.matches(round) && idleMs(round, now) <= MAX_DELAY_MS);
    if (isSoon) this.breaks = [...this.breaks, now].slice(-MAX_BREAKS);
    const isIndependent =
      this.falseAlarms >= MAX_FALSE_ALARMS || isWithinDay(this.breaks.at(-MAX_BREAKS), now);
    if (hasBlocked) this.falseAlarms++;
    const recent = hasBlocked ? [] : rounds.filter((round) => idleMs(round, now) <= MAX_DELAY_MS);
    const cause = recent.find((round) => this.isUnexplained(round)) ?? recent.at(-1);
    this.restartedAt = now;
    const delayMs = cause ? idleMs(cause, now) : 0;
    const mayBegin = cause && delayMs >= GRACE_MS / TOLERANCE && !isIndependent;
    this.chain = mayBegin ? { delayMs, links: new Set([cause]), quietChecks: 0 } : undefined;
  }

  /** Whether the round has this pattern, started after the last restart, and has not been followed by an event. */
  private isUnexplained(round: DeliveredRound): boolean {
    return this.matches(round) && round.startedAt >= this.restartedAt && !this.chain?.links.has(round);
  }

  private matches({ patterns }: DeliveredRound): boolean {
    return patterns.has(this.pattern);
  }
}

function idleMs({ actedAt = -Infinity }: WorkRound, now: number): number {
  return now - actedAt;
}

function isWithinDay(at: number | undefined, now: number): boolean {
  return at !== undefined && now - at < DAY_MS;
}

function isAbout(ms: number, expectedMs: number): boolean {
  return ms >= expectedMs / TOLERANCE && ms <= expectedMs * TOLERANCE;
}
