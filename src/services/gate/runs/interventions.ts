import { createPatch } from 'diff';
import type { Breach, PlannedTask, Run, RunStatus } from '../../../shared/gate';
import { InputError } from '../../platform/input-error';
import { realPathOf } from '../../platform/files/paths';
import type { Snapshots } from '../../snapshots/snapshots';
import { checkPlan } from '../profiles';
import { addBlocker, resolveBlockers } from './blockers';
import type { Drivers } from './drivers';
import { atRest } from './halts';
import { addFailure, advance, nextFailureId, withProgress, type RunRecord } from './record';
import type { Records } from './records';
import { withFindings } from './results';
import type { Rounds } from './rounds';
import { asPending, hasBegun } from './schedule';
import type { Undecided } from './undecided';
import type { Views } from './views';

/** A larger diff is slow to compute, and the agent could not revert it by hand anyway. */
const DIFF_LIMITS = { maxEditLength: 1000 };
const MAX_DIFF_CHARS = 20_000;

/** A person's edits to a run: its plan, blockers and decisions on violations. None of them needs Codex. */
export class Interventions {
  constructor(
    private readonly records: Records,
    private readonly views: Views,
    private readonly drivers: Drivers,
    private readonly rounds: Rounds,
    private readonly snapshots: Snapshots,
    private readonly undecided: Undecided,
  ) {}

  async setPlan(runId: string, tasks: readonly PlannedTask[]): Promise<Run> {
    checkPlan(tasks);
    await this.drivers.hold(runId, () => {
      if (hasBegun(this.records.requireOpen(runId)))
        throw new InputError('The plan can no longer change, because a task has begun.');
      this.records.update(runId, (record) => ({ ...record, tasks: asPending(tasks) }));
    });
    return this.views.require(runId);
  }

  async block(
    runId: string,
    blocker: { reason: string; evidence?: string; nextAction?: string },
  ): Promise<Run> {
    this.records.requireOpen(runId);
    this.change(runId, (record) => addBlocker(record, { ...blocker, kind: 'external', raisedBy: 'user' }));
    await this.drivers.stop(runId);
    return this.views.require(runId);
  }

  async unblock(
    runId: string,
    { reason, nextStatus }: { reason?: string; nextStatus?: RunStatus } = {},
  ): Promise<Run> {
    this.records.requireOpen(runId);
    this.change(runId, (record) => resolveBlockers(record, reason, nextStatus));
    return this.views.require(runId);
  }

  async decide(runId: string, breachIds: readonly string[], decision: 'accept' | 'reject'): Promise<Run> {
    await this.drivers.hold(runId, async () => {
      const record = this.records.requireOpen(runId);
      // A violation's id changes with the file's content, so this matches only what the person can have seen.
      const breaches = [...new Set(breachIds)].map((id) => {
        const breach = record.breaches.find((open) => open.id === id);
        if (!breach) throw new InputError(`The run has no open change with the id ${id}. Look at it again.`);
        return breach;
      });
      const decide = decision === 'accept' ? accepting(breaches) : await this.rejecting(breaches);
      const findings = await this.rounds.inspect(decide(record));
      const decided = this.records.update(runId, (now) => atRest(withFindings(decide(now), findings)));
      if (decision === 'accept') this.acceptInOthers(decided, breaches);
      await this.undecided.forgetSettled(decided);
    });
    return this.views.require(runId);
  }

  /** Other runs in the folder may be held for the same change, and one acceptance covers them all. */
  private acceptInOthers({ id, folder }: RunRecord, breaches: readonly Breach[]): void {
    const isDecided = (breach: Breach): boolean => breaches.some((each) => each.id === breach.id);
    // The run whose agent made the change may have stopped before it recorded the violation.
    const makers = this.records.store.read(id, 'baseline')?.inherited?.map(({ runId }) => runId) ?? [];
    for (const other of this.records.open(realPathOf(folder))) {
      const isMaker = makers.includes(other.id);
      if (other.id === id || !(isMaker || other.breaches.some(isDecided))) continue;
      this.change(other.id, (now) => ({
        ...accepting(isMaker ? breaches : now.breaches.filter(isDecided))(now),
        breaches: now.breaches.filter((breach) => !isDecided(breach)),
      }));
    }
  }

  /** Updates the stop reason too, unless a process is driving the run and will set it itself. */
  private change(runId: string, change: (record: RunRecord) => RunRecord): void {
    this.records.update(runId, (record) =>
      record.progress.driven ? change(record) : atRest(change(record)),
    );
  }

  private async rejecting(breaches: readonly Breach[]): Promise<(record: RunRecord) => RunRecord> {
    const diffs = await Promise.all(breaches.map((breach) => this.diffOf(breach)));
    return (record) =>
      breaches.reduce((now, breach, index) => reject(now, breach, diffs[index] ?? ''), record);
  }

  private async diffOf({ subject, before, after }: Breach): Promise<string> {
    if (!before) return '';
    const read = async (blob?: string): Promise<string> =>
      blob ? String(await this.snapshots.read(blob)) : '';
    const patch = createPatch(
      subject,
      await read(before),
      await read(after),
      'as it was',
      'rejected',
      DIFF_LIMITS,
    );
    return patch?.slice(0, MAX_DIFF_CHARS).toWellFormed() ?? '';
  }
}

function accepting(breaches: readonly Breach[]): (record: RunRecord) => RunRecord {
  return (record) => ({ ...record, accepted: [...record.accepted, ...breaches] });
}

function reject(record: RunRecord, { id: breachId, summary }: Breach, details: string): RunRecord {
  const { rejections } = record.progress;
  const due = withProgress(advance(record, 'reopened'), { rework: 'due' });
  if (rejections.some((known) => known.breachId === breachId)) return due;
  return withProgress(addFailure(due, { kind: 'rejected', summary: `Rejected: ${summary}`, details }), {
    rejections: [...rejections, { failureId: nextFailureId(record), breachId }],
  });
}
