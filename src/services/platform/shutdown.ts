import { messageOf } from '../../shared/errors';
import type { Log } from './log';

/** Returns a function that runs the steps in order, once. A step that fails is logged, and the rest still run. */
export function createShutdown(log: Log, steps: readonly (() => unknown)[]): () => Promise<void> {
  let finished: Promise<void> | undefined;
  const run = async (): Promise<void> => {
    for (const step of steps) {
      try {
        await step();
      } catch (error) {
        log.error(`While shutting down: ${messageOf(error)}`);
      }
    }
  };
  return () => (finished ??= run());
}
