import { messageOf } from '../../shared/errors';
import type { Log } from './log';

/** Returns a function that takes the steps in order, once. One that fails, as on a full disk, keeps nothing else running. */
export function shutdownOf(log: Log, steps: readonly (() => unknown)[]): () => Promise<void> {
  let ended: Promise<void> | undefined;
  const run = async (): Promise<void> => {
    for (const step of steps) {
      try {
        await step();
      } catch (error) {
        log.error(`While shutting down: ${messageOf(error)}`);
      }
    }
  };
  return () => (ended ??= run());
}
