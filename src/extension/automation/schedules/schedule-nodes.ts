import type * as vscode from 'vscode';
import { count } from '../../../shared/format';
import { hadNothingToDo, workStatusLabel } from '../../../shared/monitor-text';
import { describeRecurrence, formatDateTime } from '../../../shared/recurrence-text';
import {
  describeScheduleTarget,
  scheduleError,
  type Schedule,
  type ScheduleRun,
} from '../../../shared/schedules';
import type { Tone } from '../../../shared/status-label';
import { icon, toneIcon } from '../../ui/icons';
import { joinFacts, rowNode, type RowNode } from '../../ui/row-tree';

export interface ScheduleArgs {
  readonly scheduleId: string;
  readonly conversationId?: string;
}

export type ScheduleNode = RowNode<ScheduleArgs>;

const TONES: Readonly<Record<Exclude<ScheduleRun['status'], 'stopped'>, Tone>> = {
  running: 'running',
  done: 'good',
  failed: 'bad',
  needsPerson: 'waiting',
};
const STATUS_ICONS = { active: 'calendar', paused: 'debug-pause', completed: 'check' } as const;

export function scheduleNode(schedule: Schedule, history: () => readonly ScheduleRun[]): ScheduleNode {
  const { id, name, status, when, target, folder, prompt, owner, lastRun } = schedule;
  const isRunning = lastRun?.status === 'running';
  const state = isRunning ? 'running' : status === 'active' ? undefined : status;
  const scheduledBy = owner && `Scheduled by ${owner}`;
  const details = [scheduleError(schedule), describeScheduleTarget(target), folder, scheduledBy, prompt];
  const args: ScheduleArgs = { scheduleId: id };
  return rowNode(args, {
    id,
    title: name,
    description: joinFacts(
      state,
      describeRecurrence(when),
      lastRun && hadNothingToDo(lastRun) && 'last run: nothing to do',
    ),
    detail: details.filter(Boolean).join('\n'),
    icon: scheduleIcon(schedule),
    context: `schedule ${status} ${isRunning ? 'running' : 'idle'}`,
    children: () => [nextRunNode(schedule), ...history().map((run) => runNode(id, run))],
  });
}

function scheduleIcon(schedule: Schedule): vscode.ThemeIcon {
  const { status, target, lastRun, problem } = schedule;
  if (problem) return toneIcon('waiting');
  if (lastRun?.status === 'running') return toneIcon('running');
  if (lastRun && status !== 'paused' && scheduleError(schedule)) return runIcon(lastRun);
  return icon(status === 'active' && target.kind !== 'work' ? 'pulse' : STATUS_ICONS[status]);
}

function nextRunNode({ id, status, problem, nextRunAt }: Schedule): ScheduleNode {
  const next = nextRunAt === undefined ? undefined : formatDateTime(nextRunAt);
  const row = problem
    ? { title: 'Cannot start', description: problem, icon: toneIcon('waiting') }
    : { title: next ? 'Next run' : 'No upcoming run', description: next ?? status, icon: icon('clock') };
  return rowNode<ScheduleArgs>({ scheduleId: id }, { id: `${id}/next`, ...row });
}

function runNode(scheduleId: string, run: ScheduleRun): ScheduleNode {
  const { id, startedAt, dueAt, message, tokens, conversationId } = run;
  const cause = dueAt === undefined ? 'Started by hand' : `Due at ${formatDateTime(dueAt)}`;
  const args: ScheduleArgs = { scheduleId, conversationId };
  return rowNode(args, {
    id,
    title: formatDateTime(startedAt),
    description: joinFacts(workStatusLabel(run), !hadNothingToDo(run) && !run.isResumed && message),
    detail: tokens ? `${cause}, ${count(tokens, 'token')}` : cause,
    icon: runIcon(run),
    opens: conversationId && 'schedule.openRun',
  });
}

function runIcon(run: ScheduleRun): vscode.ThemeIcon {
  const { status } = run;
  if (run.isResumed) return toneIcon('running');
  if (hadNothingToDo(run) || run.isAbandoned) return toneIcon('skipped');
  return status === 'stopped' ? icon('debug-stop') : toneIcon(TONES[status]);
}
