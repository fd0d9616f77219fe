import * as vscode from 'vscode';
import { count } from '../../../shared/format';
import { describeRecurrence, formatMoment } from '../../../shared/recurrence-text';
import type { Tone } from '../../../shared/run-standing';
import {
  describeTarget,
  lastErrorOf,
  RUN_WORDS,
  type Schedule,
  type ScheduleRun,
} from '../../../shared/schedules';
import { toneIcon } from '../../ui/icons';
import { treeNode, type TreeNode } from '../../ui/row-tree';

export interface ScheduleTarget {
  readonly scheduleId: string;
  readonly conversationId?: string;
}

export type ScheduleNode = TreeNode<ScheduleTarget>;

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
  return treeNode<ScheduleTarget>(
    { scheduleId: id },
    {
      id,
      title: name,
      description: [state, describeRecurrence(when)].filter(Boolean).join(' · '),
      detail: [
        lastErrorOf(schedule),
        describeTarget(target),
        folder,
        owner && `Scheduled by ${owner}`,
        prompt,
      ]
        .filter(Boolean)
        .join('\n'),
      icon: iconOf(schedule),
      context: `schedule ${status} ${isRunning ? 'running' : 'idle'}`,
      children: () => [standingNode(schedule), ...history().map((run) => runNode(id, run))],
    },
  );
}

function iconOf(schedule: Schedule): vscode.ThemeIcon {
  const { status, target, lastRun, problem } = schedule;
  if (problem) return toneIcon('waiting');
  if (lastRun?.status === 'running') return toneIcon('running');
  if (lastRun && status !== 'paused' && lastErrorOf(schedule)) return runIcon(lastRun);
  return new vscode.ThemeIcon(status === 'active' && target.kind !== 'work' ? 'pulse' : STATUS_ICONS[status]);
}

function standingNode({ id, status, problem, nextRunAt }: Schedule): ScheduleNode {
  const next = nextRunAt === undefined ? undefined : formatMoment(nextRunAt);
  const row = problem
    ? { title: 'Cannot start', description: problem, icon: toneIcon('waiting') }
    : {
        title: next ? 'Next run' : 'No upcoming run',
        description: next ?? status,
        icon: new vscode.ThemeIcon('clock'),
      };
  return treeNode<ScheduleTarget>({ scheduleId: id }, { id: `${id}/next`, ...row });
}

function runNode(scheduleId: string, run: ScheduleRun): ScheduleNode {
  const { id, startedAt, dueAt, status, message, tokens, conversationId } = run;
  const cause = dueAt === undefined ? 'Started by hand' : `Due at ${formatMoment(dueAt)}`;
  return treeNode<ScheduleTarget>(
    { scheduleId, conversationId },
    {
      id,
      title: formatMoment(startedAt),
      description: [RUN_WORDS[status], message].filter(Boolean).join(' · '),
      detail: tokens ? `${cause}, ${count(tokens, 'token')}` : cause,
      icon: runIcon(run),
      opens: conversationId && 'schedule.openRun',
    },
  );
}

function runIcon({ status }: ScheduleRun): vscode.ThemeIcon {
  return status === 'stopped' ? new vscode.ThemeIcon('debug-stop') : toneIcon(TONES[status]);
}
