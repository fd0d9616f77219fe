export const CRASH_LIMIT = 5;
export const CRASH_WINDOW_MS = 3 * 60_000;
const FIRST_DELAY_MS = 200;

/** The back-off after the latest crash, or undefined when it is time to give up. Times are in ms. */
export function restartDelay(crashTimes: readonly number[], now: number): number | undefined {
  const recent = crashTimes.filter((time) => now - time < CRASH_WINDOW_MS).length;
  return recent < CRASH_LIMIT ? FIRST_DELAY_MS * 2 ** (recent - 1) : undefined;
}
