import type { Run } from './gate';
import { isOpenRun, runStatusLabel } from './status-label';

/** Each is also a command, `wheelhouse.run.<action>`. */
export const RUN_ACTIONS = [
  'resume',
  'editPlan',
  'stop',
  'unblock',
  'showBreaches',
  'accept',
  'reject',
  'close',
  'verify',
  'block',
  'openReport',
  'copyReport',
  'showLog',
] as const;
export type RunAction = (typeof RUN_ACTIONS)[number];

export function hasEditablePlan(run: Run): boolean {
  const isUntouched = run.tasks.length > 0 && run.tasks.every(({ status }) => status === 'pending');
  return isUntouched && isOpenRun(run) && run.ownerLabel === undefined;
}

/** The actions that apply to the whole run, the most likely first. */
export function runActions(run: Run): RunAction[] {
  return [...statusActions(run), 'openReport', 'copyReport'];
}

function statusActions(run: Run): RunAction[] {
  if (!isOpenRun(run)) return [];
  if (run.status === 'BLOCKED_EXTERNAL') return ['unblock'];
  if (runStatusLabel(run).tone === 'running') return ['stop', 'block'];
  if (run.breaches.length > 0) return ['showBreaches', 'accept', 'reject', 'resume', 'verify', 'block'];
  if (run.status === 'READY_TO_FINISH') return ['close', 'resume', 'verify', 'block'];
  return hasEditablePlan(run) ? ['resume', 'editPlan', 'verify', 'block'] : ['resume', 'verify', 'block'];
}
