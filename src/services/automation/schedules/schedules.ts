import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Recurrence, Schedule, ScheduleConfig, ScheduleRun } from '../../../shared/schedules';
import { upgradeStopMessage } from '../../gate';
import type { Event } from '../../platform/events';
import { InputError } from '../../platform/input-error';
import type { RunFollower } from './run-follower';
import { newScheduleRun, nextDueAt, type ScheduleRepository } from './schedule-repository';
import type { ScheduleRunner } from './schedule-runner';
import type { ScheduleRecord } from './schedule-store';
import type { Scheduler } from './scheduler';
import { firstSlot, nextSlot } from './slots';

export interface SchedulesParts {
  readonly repository: ScheduleRepository;
  readonly scheduler: Scheduler;
  readonly runner: ScheduleRunner;
  readonly follower: RunFollower;
  /** Throws for a schedule that could not run. Resolves with the target to store. */
  readonly check: (config: ScheduleConfig) => Promise<ScheduleConfig['target']>;
  readonly ownerLabel: () => Promise<string | undefined>;
}

/** Schedules, shared by every window, the CLI and the service. Bad input throws `InputError`. */
export class Schedules {
  /** Something changed, in this process or another. */
  readonly onChange: Event<void>;

  constructor(private readonly parts: SchedulesParts) {
    this.onChange = parts.repository.onChange;
  }

  /** From now on this process runs the schedules, or is a standby for the process that does. */
  start(): void {
    this.parts.scheduler.start();
  }

  /** Oldest first. */
  async list(): Promise<Schedule[]> {
    await this.parts.follower.follow();
    const owner = await this.parts.ownerLabel();
    return this.parts.repository.store.all().map((record) => this.describe(record, owner));
  }

  async get(id: string): Promise<Schedule> {
    await this.parts.follower.follow();
    const owner = await this.parts.ownerLabel();
    return this.describe(this.require(id), owner);
  }

  /** Newest first. */
  history(id: string): ScheduleRun[] {
    return this.parts.repository.store.runs(id).map(reworded);
  }

  /** When a schedule saved now would first run. Throws if it never would. */
  firstRun(when: Recurrence): number {
    return firstSlot(when, Date.now());
  }

  /** Adds a schedule, or changes the one with this id. A running turn keeps its settings, except during an outage. */
  async save({ name, folder, prompt, when, target }: ScheduleConfig, existingId?: string): Promise<Schedule> {
    const given = { name: name.trim(), folder, prompt, when, target };
    const config = { ...given, target: await this.parts.check(given) };
    const id = existingId ?? randomBytes(4).toString('hex');
    this.parts.repository.write((store) => {
      const old = existingId === undefined ? undefined : this.require(existingId);
      const since = old && isDeepStrictEqual(old.when, when) ? old.since : Date.now();
      if (since !== old?.since) firstSlot(when, since);
      store.put({ ...config, id, since, paused: old?.paused ?? false });
    });
    return this.get(id);
  }

  /** Slots that pass during a pause are skipped, except that a one-time schedule runs when it is resumed. */
  setPaused(id: string, paused: boolean): void {
    this.parts.repository.write((store) => {
      const old = this.require(id);
      const startsAfresh = old.paused && !paused && old.when.kind !== 'once';
      store.update(id, { paused, problem: undefined, since: startsAfresh ? Date.now() : old.since });
    });
  }

  /** The schedule's conversations are kept, and one that is running continues. */
  remove(id: string): void {
    this.parts.repository.write((store) => store.remove(this.require(id).id));
  }

  /** Runs the schedule in this process, even while paused, without moving its next slot. Resolves when it ends. */
  async runNow(id: string, signal?: AbortSignal): Promise<ScheduleRun> {
    const { runner } = this.parts;
    const record = this.require(id);
    const run = newScheduleRun(Date.now());
    const stop = (): void => runner.stop(run.id);
    signal?.addEventListener('abort', stop);
    try {
      await runner.runNow(record, run);
    } finally {
      signal?.removeEventListener('abort', stop);
    }
    return this.history(id).find((each) => each.id === run.id) ?? { ...run, status: 'stopped' };
  }

  private require(id: string): ScheduleRecord {
    const record = this.parts.repository.store.get(id);
    if (!record) throw new InputError('That schedule no longer exists.');
    return record;
  }

  private describe(record: ScheduleRecord, owner: string | undefined): Schedule {
    const { paused, since, ...rest } = record;
    const openStatus = paused ? 'paused' : 'active';
    const status = nextSlot(record.when, since) === undefined ? 'completed' : openStatus;
    const [lastRun] = this.parts.repository.store.runs(record.id, 1).map(reworded);
    return { ...rest, status, nextRunAt: nextDueAt(record), lastRun, owner };
  }
}

function reworded(run: ScheduleRun): ScheduleRun {
  return run.message ? { ...run, message: upgradeStopMessage(run.message) } : run;
}
