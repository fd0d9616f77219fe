import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../../shared/errors';
import type { ScheduleRun } from '../../../shared/schedules';
import { InputError } from '../../platform/input-error';
import type { Log } from '../../platform/log';
import type { Leases } from '../../platform/peers/leases';
import { WakeSignal } from '../../platform/wake-signal';
import {
  describeOutage,
  outageRetryDelay,
  type JobQueue,
  type JobRecord,
  type JobSettings,
  type JobSpec,
} from '../jobs';
import type { TargetOwner } from '../targets';
import type { Heartbeats } from './heartbeats';
import type { ScheduleRepository } from './schedule-repository';
import type { ScheduleRecord } from './schedule-store';

const PROGRESS_POLL_MS = 2000;

interface ActiveRun {
  readonly schedule: ScheduleRecord;
  readonly run: ScheduleRun;
  readonly stop: AbortController;
  readonly done: Promise<void>;
}

/** Executes open schedule runs, each in one process at a time. A run's id is also its message id. */
export class ScheduleRunner {
  private readonly active = new Map<string, ActiveRun>();
  private closing = false;

  constructor(
    private readonly repository: ScheduleRepository,
    private readonly jobs: JobQueue,
    private readonly heartbeats: Heartbeats,
    private readonly leases: Leases,
    private readonly log: Log,
  ) {
    repository.onChange(() => this.syncActiveRuns());
  }

  /** Starts a manual run. The lease is acquired first, or the scheduler's process would take the run. */
  async runNow(schedule: ScheduleRecord, run: ScheduleRun): Promise<void> {
    await this.leases.tryAcquire(runLeaseName(run.id));
    try {
      this.repository.write((store) => {
        if (store.openRun(schedule.id)) throw new InputError(`“${schedule.name}” is running already.`);
        store.addRun(schedule.id, run);
      });
    } catch (error) {
      this.leases.release(runLeaseName(run.id));
      throw error;
    }
    await this.launch(schedule, run);
  }

  /** Resolves when the run has ended, or at once if another process owns it. */
  launch(schedule: ScheduleRecord, run: ScheduleRun): Promise<void> {
    const known = this.active.get(run.id);
    if (known) return known.done;
    const stop = new AbortController();
    const done = this.leases
      .withLease(runLeaseName(run.id), () => this.execute(schedule, run.id, stop.signal))
      .catch((error: unknown) => {
        if (!this.closing) this.log.error(`Schedule “${schedule.name}”: ${messageOf(error)}`);
      })
      .finally(() => this.active.delete(run.id));
    this.active.set(run.id, { schedule, run, stop, done });
    return done;
  }

  async isRunning({ id }: ScheduleRun): Promise<boolean> {
    return this.active.has(id) || this.leases.isOwned(runLeaseName(id));
  }

  stop(runId: string): void {
    this.active.get(runId)?.stop.abort();
    this.jobs.stop(runId);
  }

  /** Active runs stay open, so that the next process resumes them. */
  dispose(): void {
    this.closing = true;
    for (const { stop } of this.active.values()) stop.abort();
  }

  private async execute(schedule: ScheduleRecord, runId: string, signal: AbortSignal): Promise<void> {
    const run = this.repository.store.openRun(schedule.id);
    if (run?.id !== runId) return;
    const { id: owner, name, folder, prompt: text, target } = schedule;
    const label = `Schedule: ${name}`;
    const result =
      target.kind === 'work'
        ? this.runJob({ id: runId, owner, name, label, folder, text, config: target.work }, run, signal)
        : this.sendHeartbeat({ ...schedule, target }, run, signal);
    const changes = await result.catch((error: unknown): Partial<ScheduleRun> =>
      signal.aborted
        ? { status: 'stopped', message: 'It was cancelled before its prompt was sent.' }
        : { status: 'failed', message: messageOf(error) },
    );
    if (!this.closing)
      await this.jobs.replaceOlder(owner, runId).catch((error: unknown) => this.log.error(messageOf(error)));
    this.updateRun(runId, { ...changes, waitsForModel: undefined, endedAt: Date.now() });
    this.jobs.deleteEnded(owner);
  }

  private async runJob(spec: JobSpec, run: ScheduleRun, signal: AbortSignal): Promise<Partial<ScheduleRun>> {
    const { conversationId, runId } = await this.jobs.start(spec);
    this.updateRun(spec.id, { conversationId, runId });
    for (let since: number | undefined; ;) {
      const { outcome, tokens } = await this.waitForJob(spec.id, signal);
      const result = {
        status: outcome?.status,
        message: outcome?.message,
        rawMessage: outcome?.rawMessage,
        tokens,
      };
      // A manual run does not wait out an outage, since a person is waiting for its result.
      if (!outcome?.outage || run.dueAt === undefined) return result;
      since ??= Date.now();
      this.updateRun(spec.id, {
        message: describeOutage(outcome.message),
        waitsForModel: true,
        waitsForQuota: undefined,
      });
      await sleep(outageRetryDelay(Date.now() - since), undefined, { signal }).catch(() => undefined);
      const settings = scheduleJobSettings(this.repository.store.get(spec.owner));
      if (signal.aborted || !settings || !this.jobs.retry(spec.id, settings)) return result;
      this.updateRun(spec.id, { message: undefined, waitsForModel: undefined });
    }
  }

  /** A turn waits for quota inside its job. The run shows that, and a pause of the schedule ends the wait. */
  private async waitForJob(id: string, signal: AbortSignal): Promise<JobRecord> {
    const isOpen = (job = this.jobs.get(id)): boolean => job !== undefined && !job.outcome;
    const hasEnded = new WakeSignal();
    const ended = this.jobs.waitForEnd(id);
    ended.then(hasEnded.wake, hasEnded.wake);
    for (let shown: string | undefined; !this.closing && isOpen();) {
      const progress = await this.jobs.getProgress(id).catch(() => undefined);
      const message = progress?.outage ? describeOutage(progress.message) : undefined;
      const waits = { waitsForModel: message ? true : undefined, waitsForQuota: progress?.waitsForQuota };
      if (message !== shown) this.updateRun(id, { message, ...waits });
      shown = message;
      if (message && signal.aborted) this.jobs.stop(id);
      await hasEnded.wait(PROGRESS_POLL_MS);
    }
    return ended;
  }

  private sendHeartbeat(
    schedule: ScheduleRecord & TargetOwner,
    run: ScheduleRun,
    signal: AbortSignal,
  ): Promise<Partial<ScheduleRun>> {
    const read = (): ScheduleRun => this.repository.store.openRun(schedule.id) ?? run;
    return this.heartbeats.run({
      schedule,
      signal,
      read,
      update: (changes) => this.updateRun(run.id, changes),
    });
  }

  /** Stops a waiting run whose schedule was paused, removed or retargeted. A job gets the new settings instead. */
  private syncActiveRuns(): void {
    for (const { schedule, run, stop } of this.active.values()) {
      const now = this.repository.store.get(schedule.id);
      const isOff = !now || (now.paused && run.dueAt !== undefined);
      const settings = schedule.target.kind === 'work' && scheduleJobSettings(now);
      if (isOff || (!settings && !isDeepStrictEqual(now.target, schedule.target))) stop.abort();
      else if (settings)
        this.jobs.reconfigure(run.id, settings).catch((error: unknown) => this.log.error(messageOf(error)));
    }
  }

  private updateRun(runId: string, changes: Partial<ScheduleRun>): void {
    if (this.closing) throw new Error('Wheelhouse is closing.');
    this.repository.write((store) => store.updateRun(runId, changes));
  }
}

function scheduleJobSettings(schedule: ScheduleRecord | undefined): JobSettings | undefined {
  if (schedule?.target.kind !== 'work') return undefined;
  return { folder: schedule.folder, config: schedule.target.work };
}

function runLeaseName(runId: string): string {
  return `schedule-run:${runId}`;
}
