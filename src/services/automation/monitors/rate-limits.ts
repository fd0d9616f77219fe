export interface RateLimits {
  /** Events that arrive this soon after a delivery are gathered into the next one. */
  readonly gatherMs: number;
  readonly deliveriesPerMinute: number;
  /** How often a source is read when it has signalled no change. */
  readonly pollMs: number;
}

export const DEFAULT_RATE_LIMITS: RateLimits = { gatherMs: 500, deliveriesPerMinute: 12, pollMs: 5000 };

const MINUTE_MS = 60_000;
const FIRST_RETRY_MS = 1000;
const MAX_RETRY_MS = 30_000;

/** How long the next delivery must wait, given the times of the earlier ones, newest first. */
export function throttleDelay(
  times: readonly number[],
  now: number,
  limits: RateLimits,
): { ms: number; isRateLimited: boolean } {
  // A time in the future means that the clock was set back, so ignore it.
  const remaining = (at: number | undefined, span: number): number =>
    at === undefined || at > now ? 0 : Math.max(0, at + span - now);
  const limitMs = remaining(times[limits.deliveriesPerMinute - 1], MINUTE_MS);
  return { ms: Math.max(limitMs, remaining(times[0], limits.gatherMs)), isRateLimited: limitMs > 0 };
}

export function deliveryRetryDelay(failures: number): number {
  return Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), MAX_RETRY_MS);
}
