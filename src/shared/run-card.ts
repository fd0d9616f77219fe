import type { Run, RunStatus } from './gate';
import { runActions, type RunAction } from './run-actions';
import {
  checkStatusLabel,
  conditionStatusLabel,
  isOpenRun,
  runStatusLabel,
  taskStatusLabel,
  markOptional,
  type StatusLabel,
  type Tone,
} from './status-label';

export interface RunCardRow extends StatusLabel {
  readonly id: string;
  readonly title: string;
}

export interface RunStage {
  readonly name: string;
  readonly tone: Tone;
  readonly isCurrent: boolean;
}

/** What the chat shows of a run. It leaves out outputs and logs, since it is sent whole with every change. */
export interface RunCard extends StatusLabel {
  readonly id: string;
  readonly name: string;
  readonly isOpen: boolean;
  readonly message?: string;
  /** Such as "Round 2 of 4", once the checks have run. */
  readonly round?: string;
  readonly stages: readonly RunStage[];
  readonly tasks: readonly RunCardRow[];
  readonly checks: readonly (RunCardRow & { readonly hasLog: boolean })[];
  readonly gate: readonly RunCardRow[];
  readonly blockers: readonly RunCardRow[];
  readonly violations: readonly RunCardRow[];
  readonly actions: readonly RunAction[];
}

const STAGES = ['Plan', 'Implement', 'Verify', 'Fix', 'Gate'] as const;
type StageName = (typeof STAGES)[number];

const STAGE_OF_STATUS: Readonly<Partial<Record<RunStatus, StageName>>> = {
  PLANNING: 'Plan',
  IMPLEMENTING: 'Implement',
  VERIFYING: 'Verify',
  FIXING: 'Fix',
  REVERIFYING: 'Fix',
  READY_TO_FINISH: 'Gate',
  FINISHED: 'Gate',
};

export function runCard(run: Run): RunCard {
  const { id, name, used, limits } = run;
  return {
    id,
    name,
    isOpen: isOpenRun(run),
    ...runStatusLabel(run),
    message: stopMessage(run),
    round: used.loops > 0 ? `Round ${used.loops} of ${limits.loops}` : undefined,
    stages: stagesOf(run),
    tasks: run.tasks.map((task) => row(task, markOptional(taskStatusLabel(task, run), task.required))),
    checks: run.checks.map((check) => ({
      ...row(check, markOptional(checkStatusLabel(check, run), check.required)),
      hasLog: check.last !== undefined,
    })),
    gate: run.gate.map((condition) => row(condition, conditionStatusLabel(condition, run))),
    blockers: run.blockers
      .filter(({ status }) => status === 'open')
      .map(({ id, reason, nextAction = '' }) => ({ id, title: reason, label: nextAction, tone: 'waiting' })),
    violations: run.breaches.map(({ id, summary }) => ({ id, title: summary, label: '', tone: 'waiting' })),
    actions: runActions(run),
  };
}

/** Replaces the stored message where it would repeat the card's gate, blocker or violation rows. */
function stopMessage({ halt, blockers, sincePass }: Run): string | undefined {
  if (halt?.kind === 'passed') return sincePass && halt.message;
  if (halt?.kind === 'planned') return 'The plan is ready. Edit it if you wish, then run it.';
  if (halt?.kind === 'held') return 'Tests or protected files have changed. Accept or reject the changes.';
  if (halt?.kind !== 'blocked') return halt?.message;
  const hasWrongTest = blockers.some(({ kind, status }) => kind === 'wrongTest' && status === 'open');
  return hasWrongTest ? 'The agent says that a test is wrong.' : 'The run waits until you unblock it.';
}

function row({ id, title }: Pick<RunCardRow, 'id' | 'title'>, statusLabel: StatusLabel): RunCardRow {
  return { id, title, ...statusLabel };
}

function stagesOf(run: Run): RunStage[] {
  const current = STAGES.indexOf(currentStage(run));
  const toneAt = (name: StageName, index: number): Tone => {
    if (index === current) return runStatusLabel(run).tone;
    if (index > current) return 'pending';
    if (name === 'Verify' && run.checks.some(({ required, status }) => required && status === 'fail'))
      return 'bad';
    return name === 'Fix' && run.failures.length === 0 ? 'skipped' : 'good';
  };
  return STAGES.map((name, index) => ({ name, tone: toneAt(name, index), isCurrent: index === current }));
}

/** The status of a blocked or superseded run names no stage, so infer it from rounds and tasks. */
function currentStage({ status, halt, tasks, used }: Run): StageName {
  if (halt?.kind === 'planned') return 'Plan';
  if (halt?.kind === 'held') return 'Gate';
  const beforeChecks = tasks.length > 0 ? 'Implement' : 'Plan';
  return STAGE_OF_STATUS[status] ?? (used.loops > 0 ? 'Fix' : beforeChecks);
}
