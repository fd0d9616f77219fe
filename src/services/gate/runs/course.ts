import { profileProblem } from '../guard/guard';
import type { Baselines } from './baselines';
import { blockedMessage, Halted, heldMessage, PASSED, sentence, shortfall } from './halts';
import { requireLoop } from './limits';
import { advance, openFailures, withProgress, type RunRecord } from './record';
import { finishIfPassing, withFindings } from './results';
import type { Rounds } from './rounds';
import { hasWorkLeft, isReworkDue } from './schedule';
import type { Shift } from './shift';
import type { Undecided } from './undecided';
import type { Work } from './work';

/** Steps a run until it stops. Each step reads only stored state, so a run can resume anywhere after a kill. */
export class Course {
  constructor(
    private readonly work: Work,
    private readonly rounds: Rounds,
    private readonly baselines: Baselines,
    private readonly undecided: Undecided,
  ) {}

  /** Always ends by throwing. A `RunStoppedError` says why the run stopped. */
  async follow(shift: Shift): Promise<never> {
    if (shift.record.status === 'BLOCKED_EXTERNAL') throw new Halted('blocked', blockedMessage(shift.record));
    await this.baselines.followProfile(shift);
    await requireFrozenProfile(shift);
    const breachesBefore = await this.undecided.beforeAgent(shift.record);
    // Store these before the agent works, so that they survive a kill.
    shift.update((record) => withProgress(record, { profileInDoubt: true, hasAgent: true, breachesBefore }));
    try {
      await this.catchUp(shift);
      for (;;) await this.step(shift);
    } finally {
      const profileInDoubt = (await profileProblem(shift.baseline)) !== undefined;
      shift.update((record) => withProgress(record, { profileInDoubt }));
      await this.undecided.afterAgent(shift.record);
      shift.update((record) => withProgress(record, { breachesBefore: undefined }));
    }
  }

  private async catchUp(shift: Shift): Promise<void> {
    await this.rounds.rehearseInSandbox(shift);
    const findings = await this.rounds.inspect(shift.record);
    const record = shift.update((now) => withFindings(now, findings));
    if (record.status !== 'FIXING' || hasWorkLeft(record) || record.progress.turns.length > 0) return;
    holdForBreaches(record);
    // The user may have fixed the failure by hand, so rerun the checks rather than give the agent stale output.
    const awaitsChecks = isReworkDue(record) && openFailures(record).every(({ kind }) => kind !== 'rejected');
    if (!awaitsChecks || !(await this.rounds.isOutdated(shift))) return;
    shift.update((now) => advance(now, 'workDone'));
    await this.rounds.verify(shift, 0);
    holdForBreaches(shift.record);
  }

  private step(shift: Shift): Promise<void> {
    const { record } = shift;
    if (record.status !== 'FINISHED') shift.signal.throwIfAborted();
    switch (record.status) {
      case 'PLANNING':
      case 'IMPLEMENTING':
      case 'FIXING':
        return this.work.step(shift);
      case 'VERIFYING':
      case 'REVERIFYING':
        return this.verify(shift);
      case 'READY_TO_FINISH':
        return this.finish(shift);
      case 'FINISHED':
        throw new Halted('passed', PASSED);
      case 'BLOCKED_EXTERNAL':
        throw new Halted('blocked', blockedMessage(record));
      case 'SUPERSEDED':
        throw new Halted('stopped', 'A newer run has taken this one’s place.');
    }
  }

  private async verify(shift: Shift): Promise<void> {
    const followsRework = shift.record.progress.rework === 'done';
    const { unchanged } = await this.rounds.verify(shift, 1);
    await requireFrozenProfile(shift);
    const { record } = shift;
    if (record.status !== 'FIXING' || hasWorkLeft(record)) return;
    holdForBreaches(record);
    if (openFailures(record).length === 0)
      throw new Halted('failed', `${shortfall(record)} Fix that, then resume the run.`);
    if (unchanged && followsRework) {
      const next = 'Resume the run with a new prompt, or fix it by hand first.';
      throw new Halted('failed', `The agent’s last round changed nothing. ${shortfall(record)} ${next}`);
    }
    requireLoop(record);
  }

  private async finish(shift: Shift): Promise<void> {
    if (!hasWorkLeft(shift.record) && !isReworkDue(shift.record)) {
      const findings = await this.rounds.inspect(shift.record);
      const record = shift.update((now) => finishIfPassing(withFindings(now, findings)));
      if (record.status !== 'READY_TO_FINISH') return;
      holdForBreaches(record);
      requireLoop(record);
    }
    shift.update((now) => advance(now, 'reopened'));
  }
}

/** The gate cannot pass with a changed profile, so stop before spending a turn. */
async function requireFrozenProfile({ baseline }: Shift): Promise<void> {
  const problem = await profileProblem(baseline);
  if (problem) throw new Halted('failed', `The gate cannot pass. ${sentence(problem)}`);
}

function holdForBreaches(record: RunRecord): void {
  if (record.breaches.length > 0) throw new Halted('held', heldMessage(record));
}
