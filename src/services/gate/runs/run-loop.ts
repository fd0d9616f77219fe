import { profileProblem } from '../guard/tamper-guard';
import type { AgentSteps } from './agent/agent-steps';
import { requireRoundLeft } from './state/run-limits';
import { openFailures, setProgress, withEvent, type RunRecord } from './state/run-record';
import type { RunSession } from './state/run-session';
import {
  asSentence,
  blockedMessage,
  describeUnmet,
  heldMessage,
  PASSED,
  RunStoppedError,
} from './state/stop-reasons';
import { hasWorkLeft, isReworkDue } from './state/task-order';
import type { BaselineBuilder } from './verification/baseline-builder';
import type { CheckRounds } from './verification/check-rounds';
import { finishIfPassing, withFindings } from './verification/round-results';
import type { UndecidedChanges } from './verification/undecided-changes';

/** Steps a run until it stops. Each step reads only stored state, so a run can resume anywhere after a kill. */
export class RunLoop {
  constructor(
    private readonly steps: AgentSteps,
    private readonly rounds: CheckRounds,
    private readonly baselines: BaselineBuilder,
    private readonly undecided: UndecidedChanges,
  ) {}

  /** Always ends by throwing. A `RunStoppedError` says why the run stopped. */
  async run(session: RunSession): Promise<never> {
    if (session.record.status === 'BLOCKED_EXTERNAL')
      throw new RunStoppedError('blocked', blockedMessage(session.record));
    await this.baselines.reloadProfile(session);
    await requireFrozenProfile(session);
    const breachesBefore = await this.undecided.beforeAgent(session.record);
    // Store these before the agent works, so that they survive a kill.
    session.update((now) => setProgress(now, { profileInDoubt: true, hasAgent: true, breachesBefore }));
    try {
      await this.prepare(session);
      for (;;) await this.step(session);
    } finally {
      const profileInDoubt = (await profileProblem(session.baseline)) !== undefined;
      session.update((record) => setProgress(record, { profileInDoubt }));
      await this.undecided.afterAgent(session.record);
      session.update((record) => setProgress(record, { breachesBefore: undefined }));
    }
  }

  private async prepare(session: RunSession): Promise<void> {
    await this.rounds.runBaselineInSandbox(session);
    const findings = await this.rounds.inspect(session.record);
    const record = session.update((now) => withFindings(now, findings));
    if (record.status !== 'FIXING' || hasWorkLeft(record) || record.progress.turns.length > 0) return;
    holdForViolations(record);
    // The user may have fixed the failure by hand, so rerun the checks rather than give the agent stale output.
    const awaitsChecks = isReworkDue(record) && openFailures(record).every(({ kind }) => kind !== 'rejected');
    if (!awaitsChecks || !(await this.rounds.isOutdated(session))) return;
    session.update((now) => withEvent(now, 'workDone'));
    await this.rounds.verify(session, 0);
    holdForViolations(session.record);
  }

  private step(session: RunSession): Promise<void> {
    const { record } = session;
    if (record.status !== 'FINISHED') session.signal.throwIfAborted();
    switch (record.status) {
      case 'PLANNING':
      case 'IMPLEMENTING':
      case 'FIXING':
        return this.steps.step(session);
      case 'VERIFYING':
      case 'REVERIFYING':
        return this.verify(session);
      case 'READY_TO_FINISH':
        return this.finish(session);
      case 'FINISHED':
        throw new RunStoppedError('passed', PASSED);
      case 'BLOCKED_EXTERNAL':
        throw new RunStoppedError('blocked', blockedMessage(record));
      case 'SUPERSEDED':
        throw new RunStoppedError('stopped', 'A newer run has taken this one’s place.');
    }
  }

  private async verify(session: RunSession): Promise<void> {
    const followsRework = session.record.progress.rework === 'done';
    const { unchanged } = await this.rounds.verify(session, 1);
    await requireFrozenProfile(session);
    const { record } = session;
    if (record.status !== 'FIXING' || hasWorkLeft(record)) return;
    holdForViolations(record);
    if (openFailures(record).length === 0)
      throw new RunStoppedError('failed', `${describeUnmet(record)} Fix that, then resume the run.`);
    if (unchanged && followsRework) {
      const problem = `The agent’s last round changed nothing. ${describeUnmet(record)}`;
      const next = 'Resume the run with a new prompt, or fix it by hand first.';
      throw new RunStoppedError('failed', `${problem} ${next}`);
    }
    requireRoundLeft(record);
  }

  private async finish(session: RunSession): Promise<void> {
    if (!hasWorkLeft(session.record) && !isReworkDue(session.record)) {
      const findings = await this.rounds.inspect(session.record);
      const record = session.update((now) => finishIfPassing(withFindings(now, findings)));
      if (record.status !== 'READY_TO_FINISH') return;
      holdForViolations(record);
      requireRoundLeft(record);
    }
    session.update((now) => withEvent(now, 'reopened'));
  }
}

/** The gate cannot pass with a changed profile, so stop before spending a turn. */
async function requireFrozenProfile({ baseline }: RunSession): Promise<void> {
  const problem = await profileProblem(baseline);
  if (problem) throw new RunStoppedError('failed', `The gate cannot pass. ${asSentence(problem)}`);
}

function holdForViolations(record: RunRecord): void {
  if (record.breaches.length > 0) throw new RunStoppedError('held', heldMessage(record));
}
