import type { TargetConfig, JobConfig } from './monitors';

export const WEEKDAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'] as const;
export type Weekday = (typeof WEEKDAYS)[number];

/** A `time` is `HH:MM`. Times and cron expressions use the machine's local time. */
export type Recurrence =
  | { readonly kind: 'once'; readonly at: number }
  | { readonly kind: 'interval'; readonly minutes: number }
  | { readonly kind: 'daily' | 'weekdays'; readonly time: string }
  | { readonly kind: 'weekly'; readonly weekday: Weekday; readonly time: string }
  | { readonly kind: 'cron'; readonly expression: string };

/** A new job each time, or a heartbeat, which sends the prompt to an existing conversation or thread. */
export type ScheduleTarget =
  { readonly kind: 'work'; readonly work: JobConfig } | Exclude<TargetConfig, { kind: 'work' }>;

export interface ScheduleConfig {
  readonly name: string;
  /** An absolute path. */
  readonly folder: string;
  readonly prompt: string;
  readonly when: Recurrence;
  readonly target: ScheduleTarget;
}

export const SCHEDULE_STATUSES = ['active', 'paused', 'completed'] as const;
export type ScheduleStatus = (typeof SCHEDULE_STATUSES)[number];

/** An entry in a schedule's history. Times are epoch milliseconds. */
export interface ScheduleRun {
  readonly id: string;
  /** The slot that the run is for, or the first one if several were missed. Absent for "run now". */
  readonly dueAt?: number;
  readonly startedAt: number;
  readonly endedAt?: number;
  readonly status: 'running' | 'done' | 'failed' | 'stopped' | 'needsPerson';
  readonly message?: string;
  /** For programs: the message with Codex's markers, if it is a reply that has any. */
  readonly rawMessage?: string;
  /** The run is still open, and `message` says why the model is unavailable. */
  readonly waitsForModel?: boolean;
  /** With `waitsForModel`: the quota resets, and the run then goes on by itself. */
  readonly waitsForQuota?: boolean;
  /** A person has resumed its gated run, and `status` is that of the last stop. */
  readonly isResumed?: boolean;
  /** A person has given up its gated run, or a newer run has replaced it. */
  readonly isAbandoned?: boolean;
  /** The new id of a heartbeat's message, if it was sent again. */
  readonly messageId?: string;
  readonly tokens?: number;
  readonly conversationId?: string;
  readonly runId?: string;
  readonly threadId?: string;
  readonly endpoint?: string;
}

export interface Schedule extends ScheduleConfig {
  readonly id: string;
  readonly status: ScheduleStatus;
  /** In the past while a run is due and cannot start yet. */
  readonly nextRunAt?: number;
  readonly lastRun?: ScheduleRun;
  /** Why a run that is due has not started. */
  readonly problem?: string;
  /** The label of the process that runs the schedules. */
  readonly owner?: string;
}

export const MAX_NAME_CHARS = 120;
export const MAX_PROMPT_CHARS = 20_000;

export interface ScheduleFilter {
  readonly search?: string;
  readonly status?: ScheduleStatus;
}

export function matchesFilter(schedule: Schedule, { search = '', status }: ScheduleFilter): boolean {
  const text = `${schedule.name}\n${schedule.prompt}\n${schedule.folder}`.toLowerCase();
  const words = search.toLowerCase().split(/\s+/);
  return (!status || status === schedule.status) && words.every((word) => text.includes(word));
}

/** Why the schedule cannot run, or else what went wrong in its last run. */
export function scheduleError({ problem, lastRun }: Schedule): string | undefined {
  if (lastRun?.isResumed || lastRun?.isAbandoned) return problem;
  const wentWrong =
    lastRun?.status === 'failed' || lastRun?.status === 'needsPerson' || lastRun?.waitsForModel;
  return problem ?? (wentWrong ? lastRun.message : undefined);
}

export function describeScheduleTarget(target: ScheduleTarget): string {
  if (target.kind === 'conversation') return 'Wakes a conversation';
  if (target.kind === 'thread')
    return `Wakes ${target.threadId ? `thread ${target.threadId}` : 'the folder’s thread'}`;
  const { profile, worktree, access, model, effort, onApproval = 'wait' } = target.work;
  const what = `${profile ? 'A gated run' : 'A new conversation'}${worktree ? ' in a worktree' : ''}`;
  const approvals = onApproval !== 'wait' && `${onApproval}s on an approval`;
  const ending = describeJobEnding(target.work);
  return [what, `${access} access`, model, effort, approvals, ending && `ends in ${ending}`]
    .filter(Boolean)
    .join(', ');
}

/** Where a passed run's work is taken without being asked for again, if anywhere. */
export function describeJobEnding({ branch, pullRequest }: JobConfig): string | undefined {
  const named = branch === undefined ? undefined : `a new branch ${branch}…`;
  if (!pullRequest) return named;
  return named ? `a draft pull request from ${named}` : 'a draft pull request';
}

export const HEARTBEAT_DEFAULTS = {
  when: { kind: 'interval', minutes: 5 },
  prompt:
    'Check on what you were asked to watch or wait for. If nothing is new, say so in one line and stop.',
} as const satisfies Partial<ScheduleConfig>;
