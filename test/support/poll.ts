import { setTimeout as sleep } from 'node:timers/promises';

const INTERVAL_MS = 50;

/** Repeats `attempt` until it returns something truthy. For state changes that fire no event. */
export async function poll<T>(what: string, attempt: () => T | Promise<T>, timeoutMs = 30_000) {
  const deadline = Date.now() + timeoutMs;
  do {
    const result = await attempt();
    if (result) return result as Exclude<NonNullable<T>, false>;
    await sleep(INTERVAL_MS);
  } while (Date.now() < deadline);
  throw new Error(`Timed out waiting for ${what}`);
}
