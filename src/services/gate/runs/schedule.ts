import type { PlannedTask, RunTask } from '../../../shared/gate';
import { openFailures, type RunRecord } from './record';

/** Each is a checkout, a setup and a conversation. The rest of a larger group follows. */
const MAX_AT_ONCE = 8;

export function asPending(tasks: readonly PlannedTask[]): RunTask[] {
  return tasks.map((task) => ({ ...task, status: 'pending', verified: false }));
}

/** Whether it still needs its own turn. */
export function isOutstanding({ status }: RunTask): boolean {
  return status === 'pending' || status === 'running';
}

/** The first task whose dependencies have had their turns, with those of its group of which that is true too. */
export function nextTasks(tasks: readonly RunTask[]): RunTask[] {
  const outstanding = tasks.filter(isOutstanding);
  const waitedFor = new Set(outstanding.map(({ id }) => id));
  const ready = outstanding.filter(({ dependsOn }) => !dependsOn.some((id) => waitedFor.has(id)));
  const group = ready[0]?.parallelGroup;
  if (group === undefined) return ready.slice(0, 1);
  return ready.filter(({ parallelGroup }) => parallelGroup === group).slice(0, MAX_AT_ONCE);
}

export function hasNewWording({ progress }: RunRecord): boolean {
  return progress.wording > progress.wordingTold;
}

export function isReworkDue(record: RunRecord): boolean {
  return record.progress.rework === 'due' && openFailures(record).length > 0;
}

/** Whether the agent has yet to be asked for something, whatever the checks say. */
export function hasWorkLeft(record: RunRecord): boolean {
  return record.tasks.length === 0 || record.tasks.some(isOutstanding) || hasNewWording(record);
}

export function hasBegun({ tasks, progress }: RunRecord): boolean {
  return progress.lanes.length > 0 || tasks.some(({ status }) => status !== 'pending');
}
