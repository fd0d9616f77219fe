import type { TurnSettings } from '../../../shared/conversation';
import type { Failure, Run, RunCheck, RunLimits, RunTask } from '../../../shared/gate';
import type { Baseline, Verification } from '../guard/state';
import type { Profile } from '../profile-types';
import { transition, type RunEvent } from './transition';

/** Stored before its message is, so that after a kill the same turn is found rather than a second one sent. */
export interface OpenTurn {
  /** `plan`, `rework`, or `task:` and a task's id. */
  readonly purpose: string;
  readonly id: string;
  readonly conversationId: string;
  /** The `wording` that its message carries. */
  readonly wording: number;
  /** The agent reported a blocker in it, so it completes nothing. */
  readonly blocked?: boolean;
}

/** A task at work in a worktree. */
export interface Lane {
  readonly taskId: string;
  readonly path: string;
  /** Its turn has completed, and it only awaits the merge. */
  readonly worked: boolean;
}

/** What the engine needs to go on, and no view shows. */
export interface Progress {
  readonly settings: TurnSettings;
  /** What each resume after a limit adds to the limits. */
  readonly allowance: RunLimits;
  readonly planOnly: boolean;
  /** As in `RunRequest`. */
  readonly context?: string;
  readonly variables?: readonly string[];
  /** The run has been given to an agent, so its checks have that agent's rights. */
  readonly hasAgent?: boolean;
  /** Why the checks could not work in the sandbox before the first turn. Empty once they have. */
  readonly sandboxFault?: string;
  /** Set while an agent works, and after a kill: the changes to protected files that were there before. */
  readonly breachesBefore?: readonly string[];
  /** Set while a process works on the run. Without a living one, that process was killed. */
  readonly driven: boolean;
  /** The profile's file changed while the run was at work, so the agent may have done it. */
  readonly profileInDoubt?: boolean;
  /** Counts the changes of objective and prompt, and how many of them the agent has acted on. */
  readonly wording: number;
  readonly wordingTold: number;
  readonly turns: readonly OpenTurn[];
  readonly lanes: readonly Lane[];
  /** No worktree could be made, so groups run in turn. */
  readonly inTurn: boolean;
  /** `due` until the agent has had a turn on the open failures, then `done` until the checks have run. */
  readonly rework?: 'due' | 'done';
  /** Each check that failed, and on which files. */
  readonly failedOn: readonly { readonly checkId: string; readonly treeId: string }[];
  readonly rejections: readonly { readonly failureId: string; readonly breachId: string }[];
  /** A merge conflict is open for as long as its files have this digest. */
  readonly conflicts: readonly {
    readonly failureId: string;
    readonly paths: readonly string[];
    readonly digest: string;
  }[];
}

export interface RunRecord extends Omit<Run, 'driver'> {
  readonly progress: Progress;
}

export interface RunParts {
  readonly record: RunRecord;
  readonly baseline: Baseline;
  readonly verification: Verification;
}

export function pendingChecks({ checks }: Profile): RunCheck[] {
  return checks.map(({ id, title, required }) => ({ id, title, required, status: 'pending', flaky: false }));
}

export function hasHadTurn({ outputs, progress, tasks }: RunRecord): boolean {
  return outputs.length > 0 || progress.turns.length > 0 || tasks.some(({ status }) => status !== 'pending');
}

/** A run of format 1 shows it only by its turns. */
export function hasAgent(record: RunRecord): boolean {
  return record.progress.hasAgent ?? hasHadTurn(record);
}

/** As in `RunRequest`. Only an event gives a run a context. */
export function variablesOf({ progress }: RunRecord): readonly string[] | undefined {
  return progress.variables ?? (progress.context === undefined ? undefined : []);
}

export function advance(record: RunRecord, ...events: RunEvent[]): RunRecord {
  return { ...record, status: events.reduce(transition, record.status) };
}

export function withProgress(record: RunRecord, changes: Partial<Progress>): RunRecord {
  return { ...record, progress: { ...record.progress, ...changes } };
}

export function withTask(record: RunRecord, taskId: string, changes: Partial<RunTask>): RunRecord {
  return {
    ...record,
    tasks: record.tasks.map((task) => (task.id === taskId ? { ...task, ...changes } : task)),
  };
}

export function openFailures({ failures }: RunRecord): Failure[] {
  return failures.filter(({ status }) => status === 'open');
}

export function nextFailureId({ failures }: RunRecord): string {
  return `failure-${failures.length + 1}`;
}

export function addFailure(
  record: RunRecord,
  failure: Omit<Failure, 'id' | 'status' | 'createdAt'>,
): RunRecord {
  const added: Failure = { ...failure, id: nextFailureId(record), status: 'open', createdAt: Date.now() };
  return { ...record, failures: [...record.failures, added] };
}

export function resolveFailures(record: RunRecord, isResolved: (failure: Failure) => boolean): RunRecord {
  const resolve = (failure: Failure): Failure =>
    isResolved(failure) ? { ...failure, status: 'resolved' } : failure;
  return { ...record, failures: record.failures.map(resolve) };
}
