// Scripts rely on the JSON shapes, so add to them but never rename or remove.
import { hadNothingToDo, workStatusLabel } from '../../shared/monitor-text';
import { describeRecurrence, formatDateTime } from '../../shared/recurrence-text';
import {
  describeScheduleTarget,
  scheduleError,
  type Schedule,
  type ScheduleRun,
} from '../../shared/schedules';
import { isoTime, snakeCase } from './json';
import { oneLine, print, printErr, printJson, quoteLines } from './terminal';

export function showSchedule(schedule: Schedule, json = false): void {
  if (json) return printJson(scheduleJson(schedule));
  const { folder, prompt, target, lastRun } = schedule;
  const profile = target.kind === 'work' ? target.work.profile : undefined;
  print([
    ...scheduleLines(schedule),
    `  ${oneLine(describeScheduleTarget(target))}, in ${oneLine(folder)}`,
    ...(profile ? [`  Profile: ${oneLine(profile)}`] : []),
    ...(lastRun ? [`  Last run: ${scheduleRunLine(lastRun)}`] : []),
    ...quoteLines(prompt),
  ]);
}

export function showSchedules(schedules: readonly Schedule[], json: boolean | undefined, none: string): void {
  if (json) return printJson(schedules.map(scheduleJson));
  print(schedules.length > 0 ? schedules.flatMap(scheduleLines) : none);
  if (schedules.some(({ status, owner }) => status === 'active' && !owner))
    printErr('Nothing runs them now. Open the editor, or run “wheelhouse service install”.');
}

export function scheduleRunLine(run: ScheduleRun): string {
  const { startedAt, runId, conversationId, threadId } = run;
  const place =
    runId ?? (threadId ? `thread ${threadId}` : conversationId && `conversation ${conversationId}`);
  const message = hadNothingToDo(run) ? undefined : run.message;
  const fields = [formatDateTime(startedAt), workStatusLabel(run), place, oneLine(message ?? '')];
  return fields.filter(Boolean).join('  ');
}

export function scheduleRunJson(run: ScheduleRun): object {
  return {
    id: run.id,
    status: snakeCase(run.status),
    message: run.rawMessage ?? run.message ?? null,
    resumed: run.isResumed ?? false,
    abandoned: run.isAbandoned ?? false,
    due_at: isoTime(run.dueAt),
    started_at: isoTime(run.startedAt),
    ended_at: isoTime(run.endedAt),
    tokens: run.tokens ?? null,
    conversation_id: run.conversationId ?? null,
    run_id: run.runId ?? null,
    thread_id: run.threadId ?? null,
  };
}

function scheduleLines(schedule: Schedule): string[] {
  const { id, name, status, when, nextRunAt, lastRun } = schedule;
  const next = nextRunAt === undefined ? '' : `, next ${formatDateTime(nextRunAt)}`;
  const error = scheduleError(schedule);
  return [
    `${oneLine(name)} (${id})`,
    `  ${oneLine(describeRecurrence(when))}: ${lastRun?.status === 'running' ? 'running' : status}${next}`,
    ...(error ? [`  Last error: ${oneLine(error)}`] : []),
    ...(lastRun && hadNothingToDo(lastRun) ? ['  The last run had nothing to do.'] : []),
  ];
}

function scheduleJson(schedule: Schedule): object {
  const { id, name, status, folder, prompt, when, target, lastRun } = schedule;
  const work = target.kind === 'work' ? target.work : undefined;
  return {
    id,
    name,
    status,
    folder,
    prompt,
    when: when.kind === 'once' ? { kind: 'once', at: isoTime(when.at) } : when,
    model: work?.model ?? null,
    effort: work?.effort ?? null,
    access: work?.access ?? null,
    profile: work?.profile ?? null,
    worktree: work?.worktree ?? false,
    fetch: typeof work?.fetch === 'string' ? work.fetch : null,
    on_approval: work ? (work.onApproval ?? 'wait') : null,
    branch: work?.branch ?? null,
    pull_request: work?.pullRequest ?? false,
    allow_existing_failures: work?.allowExistingFailures ?? false,
    require_proof: work?.requireProof ?? false,
    review: work?.profile !== undefined && work.review !== false,
    heartbeat: work === undefined,
    conversation_id: target.kind === 'conversation' ? target.conversationId : null,
    thread_id: (target.kind === 'thread' ? target.threadId : undefined) ?? null,
    next_run_at: isoTime(schedule.nextRunAt),
    last_run: lastRun ? scheduleRunJson(lastRun) : null,
    last_error: scheduleError(schedule) ?? null,
    owner: schedule.owner ?? null,
  };
}
