import { passes } from '../../services/gate/conditions';
import type { Halted } from '../../services/gate/runs/halts';
import { isInputError } from '../../services/platform/input-error';
import type { Halt, Run } from '../../shared/gate';

export const EXIT = { done: 0, failed: 1, badInput: 2, waitsForPerson: 3 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

export function exitCodeOfHalt({ kind }: Pick<Halt, 'kind'>): ExitCode {
  if (kind === 'passed') return EXIT.done;
  return kind === 'failed' || kind === 'stopped' ? EXIT.failed : EXIT.waitsForPerson;
}

/** Checks the error's name and not `instanceof`, since the services bundle has its own copy of each class. */
export function exitCodeOfError(error: unknown): ExitCode {
  if (error instanceof Error && error.name === 'Halted') return exitCodeOfHalt(error as Halted);
  return isInputError(error) ? EXIT.badInput : EXIT.failed;
}

export function exitCodeOfGate(run: Run): ExitCode {
  if (passes(run.gate)) return EXIT.done;
  const isBlocked = run.blockers.some(({ status }) => status === 'open');
  return isBlocked || run.breaches.length > 0 ? EXIT.waitsForPerson : EXIT.failed;
}
