import type { AttemptBudget, CrossResult, DiffSize } from '../../../shared/attempts';
import type { RunRequest } from '../../gate';

/** The limits on tokens and on the whole time are the budget of all attempts together. */
export interface AttemptsRequest extends Omit<RunRequest, 'attempt' | 'planOnly' | 'delivery'> {
  readonly count: number;
  /** The attempts take these in turn, in place of `model`. */
  readonly models?: readonly string[];
  /** How many may run at once. */
  readonly parallel?: number;
  /** These two are for the winner alone. */
  readonly branch?: string;
  readonly pullRequest?: boolean;
  /** A person chose to do without the worktrees' setup command. */
  readonly skipsSetup?: boolean;
}

export interface AttemptRecord {
  readonly number: number;
  readonly model?: string;
  /** The project's folder in its worktree. */
  readonly folder?: string;
  readonly runId?: string;
  readonly problem?: string;
  /** The time of a stop, such as a failure, after which a person has asked it to go on. */
  readonly retriesStopAt?: number;
  readonly size?: DiffSize;
  /** How its code did on other attempts' tests, by their numbers. */
  readonly cross?: Readonly<Record<number, CrossResult>>;
}

/** Stored as JSON. What the runs know, such as who passed and what was taken, is never copied here. */
export interface GroupRecord {
  readonly id: string;
  readonly name: string;
  readonly request: AttemptsRequest;
  readonly commit: string;
  /** The branch that the checkout was on, which a pull request is opened against. */
  readonly baseBranch?: string;
  readonly attempts: readonly AttemptRecord[];
  /** A resume after it has run out adds the request's limits again. */
  readonly budget: AttemptBudget;
  readonly seconds: number;
  /** When `seconds` was stored, if the clock has been running since. */
  readonly countedAt?: number | null;
  /** When it was created or reopened. Absent once a process has taken it up. */
  readonly queuedAt?: number;
  /** No attempt is left to run. */
  readonly hasEnded?: boolean;
  readonly isOverBudget?: boolean;
  /** The attempts whose cross tests are complete. Only they are ranked. */
  readonly compared?: readonly number[];
  readonly chosen?: number;
  readonly step?: string;
  readonly isAbandoned?: boolean;
  readonly createdAt: number;
  readonly updatedAt: number;
}

export function withAttempt(
  record: GroupRecord,
  number: number,
  changes: Partial<AttemptRecord>,
): GroupRecord {
  const attempts = record.attempts.map((each) => (each.number === number ? { ...each, ...changes } : each));
  return { ...record, attempts };
}

export function attemptName({ name }: GroupRecord, number: number): string {
  return `${name} (attempt ${number})`;
}
