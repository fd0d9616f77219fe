import type { Halt, Run } from '../../../shared/gate';
import { Emitter } from '../../platform/events';
import type { DriveOptions } from '../api';
import { passes } from '../conditions';
import type { Course } from './course';
import type { Drivers } from './drivers';
import { atRest, haltFrom, haltOf, restingHalt, shortfall } from './halts';
import { grantAllowance, isSpent } from './limits';
import type { Passes } from './passes';
import { advance, openFailures, withProgress } from './record';
import type { Records } from './records';
import { finishIfPassing, withFindings } from './results';
import type { Rounds } from './rounds';
import { isOutstanding } from './schedule';
import { Shift } from './shift';
import { isOpen } from './transition';
import { publicRun, type Views } from './views';

/** Drives, verifies, judges and closes runs. Work on a run takes its lock, and stores a stop reason at the end. */
export class Engine {
  private readonly halted = new Emitter<{ run: Run; halt: Halt }>();

  readonly onHalt = this.halted.event;

  constructor(
    private readonly records: Records,
    private readonly views: Views,
    private readonly drivers: Drivers,
    private readonly course: Course,
    private readonly rounds: Rounds,
    private readonly storedPasses: Passes,
  ) {}

  async drive(runId: string, options: DriveOptions = {}): Promise<Run & { halt: Halt }> {
    const record = this.records.find(runId);
    if (!record || !isOpen(record.status)) return this.outcomeOfClosed(runId);
    const run = await this.inShift(runId, options, (shift, before) => {
      // A retry after an outage is automatic, so it must not extend the limits.
      if (!before?.outage && (before?.kind === 'failed' || isSpent(shift.record)))
        shift.update(grantAllowance);
      shift.startClock();
      return this.course.follow(shift);
    });
    const halt = run.halt ?? haltOf('failed', shortfall(record));
    this.halted.fire({ run, halt });
    return { ...run, halt };
  }

  prepare(runId: string, signal?: AbortSignal): Promise<Run> {
    return this.inShift(runId, { signal }, async (shift, before) => {
      await this.rounds.rehearse(shift);
      return before;
    });
  }

  verify(runId: string, signal?: AbortSignal): Promise<Run> {
    return this.inShift(runId, { signal }, async (shift, before) => {
      await this.rounds.rehearse(shift);
      // With tasks still to do, the results are recorded but the status does not advance.
      shift.update((record) =>
        record.tasks.some(isOutstanding) ? record : advance(record, 'planned', 'reopened', 'workDone'),
      );
      await this.rounds.verify(shift, 0);
      const { record } = shift;
      const isRed = openFailures(record).length > 0;
      const failed = haltOf('failed', `${shortfall(record)} Fix that and verify again, or resume the run.`);
      return restingHalt({
        ...record,
        halt: isRed ? failed : before?.kind === 'planned' ? before : undefined,
      });
    });
  }

  /** Stores the findings only for an open run that no process is driving. */
  async judge(runId: string): Promise<Run> {
    const record = this.records.find(runId);
    if (!record) return this.views.require(runId);
    if (record.status === 'FINISHED') return this.storedPasses.compare(publicRun(record), { fresh: true });
    const findings = await this.rounds.inspect(record);
    const isAtRest = (await this.drivers.labelOf(runId)) === undefined;
    const current = this.records.update(runId, (now) =>
      isAtRest && now.updatedAt === record.updatedAt ? atRest(withFindings(now, findings)) : now,
    );
    const { gate, breaches, failures } = withFindings(current, findings);
    return { ...(await this.views.require(runId)), gate, breaches, failures };
  }

  async close(runId: string): Promise<Run> {
    const record = this.records.find(runId);
    if (!record || !isOpen(record.status)) return this.judge(runId);
    const closed = await this.drivers.hold(runId, async () => {
      const findings = await this.rounds.inspect(this.records.require(runId));
      return this.records.update(runId, (now) => finishIfPassing(atRest(withFindings(now, findings))));
    });
    return closed.status === 'FINISHED' ? publicRun(closed) : this.views.require(runId);
  }

  private async inShift(
    runId: string,
    { signal, unattended = false, lastOutage }: DriveOptions,
    work: (shift: Shift, before: Halt | undefined) => Promise<Halt | undefined>,
  ): Promise<Run> {
    const shift = new Shift(
      runId,
      this.records,
      await this.drivers.claim(runId, signal),
      unattended,
      lastOutage,
    );
    try {
      const before = this.records.requireOpen(runId).halt;
      shift.update((record) => withProgress({ ...record, halt: undefined }, { driven: true }));
      const halt = await work(shift, before).catch(haltFrom);
      return publicRun(
        shift.update((record) => {
          const rested = withProgress({ ...record, halt }, { driven: false });
          return record.status === 'BLOCKED_EXTERNAL' ? atRest(rested) : rested;
        }),
      );
    } finally {
      shift.dispose();
    }
  }

  /** A finished run counts as passed only while its gate still does. */
  private async outcomeOfClosed(runId: string): Promise<Run & { halt: Halt }> {
    const run = await this.judge(runId);
    if (run.status === 'FINISHED' && passes(run.gate) && run.halt) return { ...run, halt: run.halt };
    const { sincePass: since, gate } = run;
    const unmet = since?.state === 'unknown' ? since.reason : gate.find(({ holds }) => !holds)?.detail;
    const message =
      run.status === 'FINISHED'
        ? `The run had finished, but its pass no longer counts (${unmet}). Resume it with a new prompt, or start a new run.`
        : (run.halt?.message ?? 'The run is closed. Start a new one.');
    return { ...run, halt: haltOf('failed', message) };
  }
}
