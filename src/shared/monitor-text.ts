// The text that the editor, the chat and the command line show for monitors.
import { count } from './format';
import type { DeliveryStatus, Monitor } from './monitors';
import type { ScheduleRun } from './schedules';
import { NOTHING_TO_DO } from './status-label';

export const MAX_WAITING_RESULTS = 20;
export const HELD_BACK = `${MAX_WAITING_RESULTS} of its results and open runs wait for you. Events wait until you take or abandon one.`;

export const COULD_NOT_START = 'The work could not start.';
export const TARGET_ARCHIVED = 'The conversation is archived. Restore it to go on.';
export const QUEUE_BEING_EDITED = 'A queued message is being edited.';
export const WORKTREE_NOT_READY = 'The conversation’s worktree is not set up, or is gone.';
/** Unlike a running turn or a rate limit, these can hold events for ever. */
const LASTING_WAITS = [HELD_BACK, COULD_NOT_START, TARGET_ARCHIVED, QUEUE_BEING_EDITED, WORKTREE_NOT_READY];

export function webhookAddress(port: number): string {
  return `http://127.0.0.1:${port}/`;
}

const STATE_LABELS: Readonly<Record<Monitor['state'], string>> = {
  watching: 'Watching',
  waiting: 'Waiting',
  failing: 'Failing',
  paused: 'Paused',
  unattended: 'Not running',
};

/** "Watching", or "Waiting · 3 events to handle · 1 delivery not handled". */
export function describeMonitorState({ state, backlog, retrying, failed }: Monitor): string {
  const parts = [
    STATE_LABELS[state],
    backlog + retrying > 0 && `${count(backlog + retrying, 'event')} to handle`,
    failed > 0 && `${countDeliveries(failed)} not handled`,
  ];
  return parts.filter(Boolean).join(' · ');
}

type WorkStatus = DeliveryStatus | ScheduleRun['status'];

/** A monitor's delivery or a schedule's run. */
interface WorkOutcome extends Pick<ScheduleRun, 'isResumed' | 'isAbandoned'> {
  readonly status?: WorkStatus;
  readonly message?: string;
  readonly runId?: string;
}

const WORK_STATUS_LABELS: Readonly<Record<WorkStatus, string>> = {
  running: 'running',
  waiting: 'waits for the model',
  queued: 'to be retried',
  handled: 'handled',
  done: 'done',
  failed: 'failed',
  stopped: 'stopped',
  needsPerson: 'needs you',
  dismissed: 'dismissed',
};

/** Whether its gated run changed nothing. Without a run the message is the model's, and may say anything. */
export function hadNothingToDo({ status, message = '', runId }: WorkOutcome): boolean {
  return (
    (status === 'done' || status === 'handled') && runId !== undefined && message.startsWith(NOTHING_TO_DO)
  );
}

export function workStatusLabel(work: WorkOutcome): string | undefined {
  if (work.isResumed) return 'resumed';
  if (work.isAbandoned) return work.status === 'failed' ? 'failed, abandoned' : 'abandoned';
  return hadNothingToDo(work) ? NOTHING_TO_DO.toLowerCase() : work.status && WORK_STATUS_LABELS[work.status];
}

export function countDeliveries(number: number): string {
  return number === 1 ? '1 delivery' : `${number} deliveries`;
}

export function describeRetrying(retrying: number): string {
  return `Besides the backlog, ${count(retrying, 'event')} will be tried again.`;
}

export function describeFailedDeliveries(failed: number): string {
  return `The work of ${countDeliveries(failed)} did not finish, and can be retried.`;
}

/** The problem to report to a person who is not watching the monitor, if there is one. */
export function monitorProblem(monitor: Monitor): string | undefined {
  const { state, detail, lastError, waitsForModel, waitsForSource } = monitor;
  if (state === 'failing') return lastError?.message;
  const isLasting = LASTING_WAITS.some((wait) => detail?.includes(wait));
  return state !== 'waiting' || waitsForModel || waitsForSource || isLasting ? detail : undefined;
}

/** The time of day if `at` is today, or else the date. */
export function formatShortTime(at: number): string {
  const date = new Date(at);
  return date.toDateString() === new Date().toDateString()
    ? date.toLocaleTimeString([], { timeStyle: 'short' })
    : date.toLocaleDateString([], { month: 'short', day: 'numeric' });
}
