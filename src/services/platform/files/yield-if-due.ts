import { setImmediate as nextTick } from 'node:timers/promises';

const SLICE_MS = 10;

let yieldedAt = 0;

/** Await it in a long run of synchronous calls, so that the editor stays responsive. */
export function yieldIfDue(): Promise<unknown> | undefined {
  if (performance.now() - yieldedAt < SLICE_MS) return undefined;
  return nextTick().then(() => (yieldedAt = performance.now()));
}
