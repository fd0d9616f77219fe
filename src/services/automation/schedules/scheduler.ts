import { messageOf } from '../../../shared/errors';
import type { FromPlatform } from '../../platform/platform';
import { registerProject } from '../../platform/process/search-path';
import { SerialQueue } from '../../platform/serial-queue';
import { nextDueAt, type ScheduleRepository } from './schedule-repository';
import type { ScheduleRunner } from './schedule-runner';
import type { ScheduleRecord } from './schedule-store';
import { clampSince } from './slots';

/** The longest timer used: timers do not account for system sleep or clock changes. */
const POLL_MS = 15_000;
/** Limits the burst after a long downtime, when every schedule is due at once. */
const MAX_CONCURRENT = 10;

export interface SchedulerParts extends FromPlatform<'leases' | 'log'> {
  readonly repository: ScheduleRepository;
  readonly runner: ScheduleRunner;
  readonly lease: string;
  /** Starts Codex, and returns why it cannot run in this process, if it cannot. */
  readonly blockedReason: () => Promise<string | undefined>;
}

/** Starts the runs that are due. Only the lease owner runs a timer; other processes wait for it to exit. */
export class Scheduler {
  private timer?: NodeJS.Timeout;
  private state: 'idle' | 'running' | 'closed' = 'idle';
  private readonly requestTick = new SerialQueue().coalesce(() => this.tick());

  constructor(private readonly parts: SchedulerParts) {}

  start(): void {
    if (this.state === 'idle') this.state = 'running';
    this.refresh();
  }

  /** Call this whenever a schedule, the set of peers or the sign-in has changed. */
  refresh(): void {
    if (!this.isRunning()) return;
    this.requestTick().catch((error: unknown) => {
      if (this.isRunning()) this.parts.log.error(`Checking the schedules failed: ${messageOf(error)}`);
      this.refreshIn(POLL_MS);
    });
  }

  dispose(): void {
    this.state = 'closed';
    clearTimeout(this.timer);
  }

  private async tick(): Promise<void> {
    const { repository, leases, lease } = this.parts;
    clearTimeout(this.timer);
    if (repository.active().length === 0) return leases.release(lease);
    for (const { folder } of repository.active()) registerProject(folder);
    const isOwner = await leases.tryAcquire(lease);
    // Another process may be able to start a run that the owner cannot, as when the owner is signed out.
    for (const { id, problem } of repository.active())
      if (isOwner || problem) await this.startIfDue(id, isOwner);
    if (!isOwner) return;
    const waits = repository.active().flatMap((record) => {
      const slot = nextDueAt(record);
      const isBlocked = record.problem ?? repository.store.openRun(record.id);
      return slot === undefined || isBlocked ? [] : slot - Date.now();
    });
    this.refreshIn(Math.min(POLL_MS, ...waits));
  }

  private async startIfDue(id: string, isOwner: boolean): Promise<void> {
    const { repository, runner } = this.parts;
    const record = repository.store.get(id);
    if (!record || !this.isRunning()) return;
    const since = clampSince(record.when, record.since, Date.now());
    if (since !== record.since) return repository.write((store) => store.update(id, { since }));

    const open = repository.store.openRun(id);
    const needsNothing = open ? await runner.isRunning(open) : (nextDueAt(record) ?? Infinity) > Date.now();
    if (needsNothing) return this.setProblem(record, undefined);
    const problem = record.target.kind === 'work' ? await this.whyCannotStart(open !== undefined) : undefined;
    if (!this.isRunning()) return;
    // Only the owner reports: two processes with different reasons would overwrite each other for ever.
    if (problem) return isOwner ? this.setProblem(record, problem) : undefined;
    if (!open) repository.claimSlot(id, Date.now());
    const [current, run] = [repository.store.get(id), repository.store.openRun(id)];
    if (current && run) void runner.launch(current, run);
  }

  private async whyCannotStart(hasStarted: boolean): Promise<string | undefined> {
    const { repository, blockedReason } = this.parts;
    const running = repository.store
      .all()
      .filter(({ id, target }) => target.kind === 'work' && repository.store.openRun(id));
    if (hasStarted || running.length < MAX_CONCURRENT) return blockedReason();
    return `${MAX_CONCURRENT} other schedules are running. It starts when one of them ends.`;
  }

  private setProblem({ id, problem: known }: ScheduleRecord, problem: string | undefined): void {
    if (problem !== known) this.parts.repository.write((store) => store.update(id, { problem }));
  }

  private refreshIn(ms: number): void {
    clearTimeout(this.timer);
    if (this.isRunning()) this.timer = setTimeout(() => this.refresh(), Math.max(0, ms));
  }

  private isRunning(): boolean {
    return this.state === 'running';
  }
}
