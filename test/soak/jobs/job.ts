import { setTimeout as sleep } from 'node:timers/promises';
import type { ModelRequest } from '../../support/scripted-model';
import type { Round } from '../plan';

const RECOVERY_TIMEOUT_MS = 45_000;

/** One kind of work, and what the product promises about it. */
export interface SoakJob {
  /** Acts as a user while the fault is active. `faultEnded` aborts when the fault is over. */
  work(round: Round, faultEnded: AbortSignal): Promise<void>;
  /** Runs after the fault. Uses only recovery actions that the product offers, and asserts that nothing was lost. */
  check(round: Round): Promise<void>;
  summary(): string;
}

/** Repeats the assertions until they hold, since recovery takes a moment. */
export async function eventually<T>(assertions: () => Promise<T>): Promise<T> {
  const deadline = Date.now() + RECOVERY_TIMEOUT_MS;
  for (;;) {
    try {
      return await assertions();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(100);
    }
  }
}

/** Whether the request follows up on the model's own tool call. */
export function followsTool({ body }: ModelRequest): boolean {
  const { type, call_id: id } = body.input.findLast(({ role }) => role !== 'developer');
  return type.endsWith('_call_output') && /^call_\d+_\d+$/.test(id);
}
