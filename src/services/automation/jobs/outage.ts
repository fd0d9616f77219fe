const FIRST_DELAY_MS = 2000;
const MAX_DELAY_MS = 5 * 60_000;

/** The delay before a retry: a quarter of the time that the model has been unavailable, within limits. */
export function outageRetryDelay(lastedMs: number): number {
  return Math.min(Math.max(lastedMs / 4, FIRST_DELAY_MS), MAX_DELAY_MS);
}

export function describeOutage(cause = ''): string {
  return `The model is unavailable, so the work waits and is tried again. ${cause}`.trim();
}

/** A quota applies to the whole account, so no single event can be the cause of this failure. */
export function isOutOfQuota(cause = ''): boolean {
  return /\b(usage|spend(ing)?) limit|quota|credits/i.test(cause);
}
