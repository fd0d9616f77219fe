import { messageOf } from '../../../shared/errors';
import { noteProject } from '../../platform/process/search-path';
import type { Log } from '../../platform/log';
import { Serial } from '../../platform/serial';
import type { Leases } from '../../platform/peers/leases';
import type { ScheduleRecord } from './schedule-store';
import type { Runner } from './runner';
import { sinceByClock } from './slots';
import { dueAt, type Timetable } from './timetable';

/** The longest timer used: timers do not account for system sleep or clock changes. */
const LOOK_AGAIN_MS = 15_000;
/** Limits the burst after a long downtime, when every schedule is due at once. */
const MAX_AT_ONCE = 10;

export interface TimekeeperParts {
  readonly timetable: Timetable;
  readonly runner: Runner;
  readonly leases: Leases;
  readonly lease: string;
  /** Starts Codex, and returns why it cannot run in this process, if it cannot. */
  readonly obstacle: () => Promise<string | undefined>;
  readonly log: Log;
}

/** Starts the runs that are due. Only the lease owner runs a timer; other processes wait for it to exit. */
export class Timekeeper {
  private timer?: NodeJS.Timeout;
  private state: 'idle' | 'running' | 'closed' = 'idle';
  private readonly pass = new Serial().coalesce(() => this.keepTime());

  constructor(private readonly parts: TimekeeperParts) {}

  attend(): void {
    if (this.state === 'idle') this.state = 'running';
    this.look();
  }

  /** Call this whenever a schedule, the set of peers or the sign-in has changed. */
  look(): void {
    if (!this.isAttending()) return;
    this.pass().catch((error: unknown) => {
      if (this.isAttending()) this.parts.log.error(`Checking the schedules failed: ${messageOf(error)}`);
      this.lookIn(LOOK_AGAIN_MS);
    });
  }

  dispose(): void {
    this.state = 'closed';
    clearTimeout(this.timer);
  }

  private async keepTime(): Promise<void> {
    const { timetable, leases, lease } = this.parts;
    clearTimeout(this.timer);
    if (timetable.live().length === 0) return leases.release(lease);
    for (const { folder } of timetable.live()) noteProject(folder);
    const isOwner = (await leases.acquire(lease)) === undefined;
    // Another process may be able to start a run that the owner cannot, as when the owner is signed out.
    for (const { id, problem } of timetable.live()) if (isOwner || problem) await this.tend(id, isOwner);
    if (!isOwner) return;
    const waits = timetable.live().flatMap((record) => {
      const slot = dueAt(record);
      const isHeldUp = record.problem ?? timetable.store.openRun(record.id);
      return slot === undefined || isHeldUp ? [] : slot - Date.now();
    });
    this.lookIn(Math.min(LOOK_AGAIN_MS, ...waits));
  }

  private async tend(id: string, isOwner: boolean): Promise<void> {
    const { timetable, runner } = this.parts;
    const record = timetable.store.get(id);
    if (!record || !this.isAttending()) return;
    const since = sinceByClock(record.when, record.since, Date.now());
    if (since !== record.since) return timetable.write((store) => store.update(id, { since }));

    const open = timetable.store.openRun(id);
    const needsNothing = open ? await runner.isCarried(open) : (dueAt(record) ?? Infinity) > Date.now();
    if (needsNothing) return this.report(record, undefined);
    const problem = record.target.kind === 'work' ? await this.obstacleTo(open !== undefined) : undefined;
    if (!this.isAttending()) return;
    // Only the owner reports: two processes with different reasons would overwrite each other for ever.
    if (problem) return isOwner ? this.report(record, problem) : undefined;
    if (!open) timetable.takeSlot(id, Date.now());
    const [current, run] = [timetable.store.get(id), timetable.store.openRun(id)];
    if (current && run) void runner.carry(current, run);
  }

  private async obstacleTo(hasStarted: boolean): Promise<string | undefined> {
    const { timetable, obstacle } = this.parts;
    const running = timetable.store
      .all()
      .filter(({ id, target }) => target.kind === 'work' && timetable.store.openRun(id));
    if (hasStarted || running.length < MAX_AT_ONCE) return obstacle();
    return `${MAX_AT_ONCE} other schedules are running. It starts when one of them ends.`;
  }

  private report({ id, problem: known }: ScheduleRecord, problem: string | undefined): void {
    if (problem !== known) this.parts.timetable.write((store) => store.update(id, { problem }));
  }

  private lookIn(ms: number): void {
    clearTimeout(this.timer);
    if (this.isAttending()) this.timer = setTimeout(() => this.look(), Math.max(0, ms));
  }

  private isAttending(): boolean {
    return this.state === 'running';
  }
}
