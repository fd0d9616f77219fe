import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../../shared/errors';
import type { ScheduleRun } from '../../../shared/schedules';
import { InputError } from '../../platform/input-error';
import type { Log } from '../../platform/log';
import type { Attempt, Target, TargetOwner } from '../targets/target';
import type { Leases } from '../../platform/peers/leases';
import type { ScheduleRecord } from './schedule-store';
import type { Assignment } from '../jobs/work-store';
import { describeOutage, outageDelay } from '../jobs/outage';
import type { Work } from '../jobs/work';
import type { WorkSettings } from '../jobs/work-settings';
import type { Timetable } from './timetable';

interface Carried {
  readonly schedule: ScheduleRecord;
  readonly run: ScheduleRun;
  readonly stop: AbortController;
  readonly done: Promise<void>;
}

/** Executes open schedule runs, each in one process at a time. A run's id is also its message id. */
export class Runner {
  private readonly here = new Map<string, Carried>();
  private closing = false;

  constructor(
    private readonly timetable: Timetable,
    private readonly work: Work,
    private readonly targetOf: (owner: TargetOwner) => Target,
    private readonly leases: Leases,
    private readonly log: Log,
  ) {
    timetable.onChange(() => this.withdraw());
  }

  /** Starts a manual run. The lease is acquired first, or the scheduler's process would take the run. */
  async begin(schedule: ScheduleRecord, run: ScheduleRun): Promise<void> {
    await this.leases.acquire(leaseOf(run.id));
    try {
      this.timetable.write((store) => {
        if (store.openRun(schedule.id)) throw new InputError(`“${schedule.name}” is running already.`);
        store.addRun(schedule.id, run);
      });
    } catch (error) {
      this.leases.release(leaseOf(run.id));
      throw error;
    }
    await this.carry(schedule, run);
  }

  /** Resolves when the run has ended, or at once if another process owns it. */
  carry(schedule: ScheduleRecord, run: ScheduleRun): Promise<void> {
    const known = this.here.get(run.id);
    if (known) return known.done;
    const stop = new AbortController();
    const done = this.carryOut(schedule, run.id, stop.signal)
      .catch((error: unknown) => {
        if (!this.closing) this.log.error(`Schedule “${schedule.name}”: ${messageOf(error)}`);
      })
      .finally(() => this.here.delete(run.id));
    this.here.set(run.id, { schedule, run, stop, done });
    return done;
  }

  async isCarried({ id }: ScheduleRun): Promise<boolean> {
    return this.here.has(id) || this.leases.isHeld(leaseOf(id));
  }

  stop(runId: string): void {
    this.here.get(runId)?.stop.abort();
    this.work.stop(runId);
  }

  /** Active runs stay open, so that the next process resumes them. */
  dispose(): void {
    this.closing = true;
    for (const { stop } of this.here.values()) stop.abort();
  }

  private async carryOut(schedule: ScheduleRecord, runId: string, signal: AbortSignal): Promise<void> {
    const lease = leaseOf(runId);
    if (await this.leases.acquire(lease)) return;
    try {
      const run = this.timetable.store.openRun(schedule.id);
      if (run?.id !== runId) return;
      const { id: owner, name, folder, prompt: text, target } = schedule;
      const label = `Schedule: ${name}`;
      const ending =
        target.kind === 'work'
          ? this.startWork({ id: runId, owner, label, folder, text, config: target.work }, run, signal)
          : this.wake({ ...schedule, target }, run, signal);
      const changes = await ending.catch((error: unknown): Partial<ScheduleRun> =>
        signal.aborted
          ? { status: 'stopped', message: 'It was cancelled before its prompt was sent.' }
          : { status: 'failed', message: messageOf(error) },
      );
      this.note(runId, { ...changes, endedAt: Date.now() });
      this.work.forget(owner);
    } finally {
      this.leases.release(lease);
    }
  }

  private async startWork(
    assignment: Assignment,
    { dueAt }: ScheduleRun,
    signal: AbortSignal,
  ): Promise<Partial<ScheduleRun>> {
    const { conversationId, runId } = await this.work.start(assignment);
    this.note(assignment.id, { conversationId, runId });
    for (let since: number | undefined; ;) {
      const { outcome, tokens } = await this.work.ended(assignment.id);
      const ending = { status: outcome?.status, message: outcome?.message, tokens, waitsForModel: undefined };
      // A manual run does not wait out an outage, since a person is waiting for its result.
      if (!outcome?.outage || dueAt === undefined) return ending;
      since ??= Date.now();
      this.note(assignment.id, { message: describeOutage(outcome.message), waitsForModel: true });
      await sleep(outageDelay(Date.now() - since), undefined, { signal }).catch(() => undefined);
      const settings = workSettingsOf(this.timetable.store.get(assignment.owner));
      if (signal.aborted || !settings || !this.work.retry(assignment.id, settings)) return ending;
      this.note(assignment.id, { message: undefined, waitsForModel: undefined });
    }
  }

  private async wake(
    schedule: ScheduleRecord & TargetOwner,
    run: ScheduleRun,
    signal: AbortSignal,
  ): Promise<Partial<ScheduleRun>> {
    const { id, conversationId, threadId, endpoint } = run;
    let reason: string | undefined;
    const attempt: Attempt = {
      signal,
      sentTo: (conversationId ?? threadId) ? { conversationId, threadId, endpoint } : undefined,
      sending: (to) => this.note(id, to),
      waiting: (message) => message !== reason && this.note(id, { message: (reason = message) }),
    };
    const target = this.targetOf(schedule);
    try {
      const parcel = {
        id,
        label: `Heartbeat: ${schedule.name}`,
        text: schedule.prompt,
        mode: 'start',
      } as const;
      const { removed, ...place } = await target.deliver(parcel, attempt);
      if (removed) return { ...place, status: 'stopped', message: 'It was taken out of the queue.' };
      return { ...place, status: 'done', message: undefined };
    } finally {
      await target.dispose();
    }
  }

  /** Stops a waiting run whose schedule was paused, removed or retargeted. A job gets the new settings instead. */
  private withdraw(): void {
    for (const { schedule, run, stop } of this.here.values()) {
      const now = this.timetable.store.get(schedule.id);
      const isOff = !now || (now.paused && run.dueAt !== undefined);
      const settings = schedule.target.kind === 'work' && workSettingsOf(now);
      if (isOff || (!settings && !isDeepStrictEqual(now.target, schedule.target))) stop.abort();
      else if (settings)
        this.work.reconfigure(run.id, settings).catch((error: unknown) => this.log.error(messageOf(error)));
    }
  }

  private note(runId: string, changes: Partial<ScheduleRun>): void {
    if (this.closing) throw new Error('Wheelhouse is closing.');
    this.timetable.write((store) => store.updateRun(runId, changes));
  }
}

function workSettingsOf(schedule: ScheduleRecord | undefined): WorkSettings | undefined {
  return schedule?.target.kind === 'work'
    ? { folder: schedule.folder, config: schedule.target.work }
    : undefined;
}

function leaseOf(runId: string): string {
  return `schedule-run:${runId}`;
}
