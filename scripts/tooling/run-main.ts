import { constants } from 'node:os';

/** Runs a program that returns its exit code. A signal becomes an ordinary exit, so exit handlers clean up. */
export function runMain(main: () => Promise<number>): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  }
  main().then(process.exit, (error) => {
    console.error(describeError(error));
    process.exit(1);
  });
}

export function describeError(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
