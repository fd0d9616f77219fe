import { messageOf } from '../../../shared/errors';
import type { TurnProgress } from '../../conversations';
import { isRefusedWrite } from '../../platform/database/storage-error';
import { Emitter } from '../../platform/events';
import type { Log } from '../../platform/log';
import type { Leases } from '../../platform/peers/leases';
import type { Peers } from '../../platform/peers/peers';
import type { ChangedWorktree, JobCleanup } from './job-cleanup';
import type { JobExecutor, UpdateJob } from './job-executor';
import type { JobResult } from './job-progress';
import { canContinueWith, hasStaleSettings, type JobSettings } from './job-settings';
import type { JobRecord, JobSpec, JobStore } from './job-store';

const WRITE_RETRY_MS = 5000;

const leaseName = (id: string): string => `work:${id}`;

/** Runs the jobs that monitors and schedules start. Each job starts once, even if a process is killed. */
export class JobQueue {
  private readonly changed = new Emitter<string>();
  private readonly running = new Map<string, AbortController>();
  private closing = false;

  /** Fires with a job's id whenever its record changes, in this process or another. */
  readonly onChange = this.changed.event;

  constructor(
    private readonly store: JobStore,
    private readonly executor: JobExecutor,
    private readonly cleanup: JobCleanup,
    private readonly leases: Leases,
    private readonly peers: Peers,
    private readonly log: Log,
  ) {
    peers.on('workChanged', ({ workId }) => this.changed.fire(workId));
    cleanup.onChange((id) => this.notify(id));
  }

  /** Stores and starts the job. Resolves once it has a conversation, or has ended without one. */
  start(spec: JobSpec): Promise<JobRecord> {
    this.store.add(spec);
    this.applySettings(spec.id, spec);
    this.launch(spec.id);
    return this.waitFor(spec.id, ({ conversationId, outcome }) => Boolean(conversationId ?? outcome));
  }

  waitForEnd(id: string): Promise<JobRecord> {
    return this.waitFor(id, ({ outcome }) => outcome !== undefined);
  }

  /** Reopens an ended job in its conversation or run. False if the job is gone or cannot use the settings. */
  retry(id: string, settings: JobSettings): boolean {
    const record = this.applySettings(id, settings);
    if (!record || !this.executor.hasFolder(record)) return false;
    const reopened = { outcome: undefined, isRetry: true, hasChanges: undefined, isSettled: undefined };
    this.update(id, ({ outcome }) =>
      outcome ? { ...reopened, lastOutage: outcome.outage ? outcome.message : undefined } : {},
    );
    this.launch(id);
    return true;
  }

  /**
   * Gives an open job new settings, or returns false if it cannot use them. A turn that is waiting for the model is
   * restarted, since it would otherwise continue with the old settings.
   */
  async reconfigure(id: string, settings: JobSettings): Promise<boolean> {
    const record = this.applySettings(id, settings);
    if (!record) return false;
    if (record.outcome || record.isRestarting || !hasStaleSettings(record)) return true;
    if (!(await this.executor.getProgress(record)).outage) return true;
    this.update(id, ({ outcome }) => (outcome ? {} : { isRestarting: true }));
    await this.interrupt(id);
    return true;
  }

  /** Stops the job's turn or run, in whichever process it runs. */
  async interrupt(id: string): Promise<void> {
    const record = this.store.get(id);
    if (record) await this.executor.interrupt(record);
  }

  /** Includes whatever a person did after the job ended. Undefined if the job's record is gone. */
  async getProgress(id: string): Promise<TurnProgress | undefined> {
    const record = this.store.get(id);
    return record && this.executor.getProgress(record);
  }

  /** Continues the jobs that an exited process left open. Call this on taking over their monitor. */
  resume(owner: string, settings?: JobSettings): void {
    for (const { id } of this.store.listOpen(owner)) {
      if (settings) this.applySettings(id, settings);
      this.launch(id);
    }
  }

  /** Stops the job only if this process runs it. */
  stop(id: string): void {
    this.running.get(id)?.abort();
  }

  get(id: string): JobRecord | undefined {
    return this.store.get(id);
  }

  /** Oldest first. */
  listOpen(owner: string): JobRecord[] {
    return this.store.listOpen(owner);
  }

  /** In any process. */
  isRunning(id: string): Promise<boolean> {
    return this.leases.isOwned(leaseName(id));
  }

  tokensSince(owner: string, at: number): number {
    return this.store.tokensSince(owner, at);
  }

  /** Newest first, of all monitors and schedules. Needs neither Codex nor Git. */
  listChangedWorktrees(): ChangedWorktree[] {
    return this.cleanup.listChangedWorktrees();
  }

  /** How many of the owner's jobs have left an open run, or a worktree whose work nobody has taken. */
  countWaiting(owner: string): Promise<number> {
    return this.cleanup.tidy(owner);
  }

  /** Call this when a schedule's job has ended. */
  replaceOlder(owner: string, newestId: string): Promise<void> {
    return this.cleanup.replaceOlder(owner, newestId);
  }

  /** From now on no newer job replaces this one. */
  keep(id: string): void {
    this.update(id, () => ({ isKept: true }));
  }

  /** Abandons an ended job's open run, and removes its worktree restorably. */
  discard(id: string): Promise<void> {
    return this.cleanup.discard(id);
  }

  /** Deletes only job records, and none whose worktree or open run is still there. */
  deleteEnded(owner: string, endedBefore = Number.MAX_SAFE_INTEGER): void {
    this.store.deleteEnded(owner, endedBefore);
  }

  /** Running jobs stay open, for `resume`. Promises that wait for them never settle. */
  dispose(): void {
    this.closing = true;
    this.changed.dispose();
    for (const stop of this.running.values()) stop.abort();
  }

  /** Stores the settings for the job's next try. Undefined if the job is gone or cannot use them. */
  private applySettings(id: string, settings: JobSettings): JobRecord | undefined {
    const record = this.store.get(id);
    if (!record || !canContinueWith(record, settings)) return undefined;
    const { config, variables } = settings;
    if (JSON.stringify([config, variables]) !== JSON.stringify([record.config, record.variables]))
      this.update(id, () => ({ config, variables }));
    return { ...record, config, variables };
  }

  private launch(id: string): void {
    if (this.closing || this.running.has(id)) return;
    const stop = new AbortController();
    this.running.set(id, stop);
    this.leases
      .withLease(
        leaseName(id),
        () => this.run(id, stop.signal),
        (owner) => this.takeOverWhenGone(id, owner.id),
      )
      .catch((error: unknown) => {
        if (!this.closing) this.log.error(`Job ${id}: ${messageOf(error)}`);
        if (isRefusedWrite(error)) setTimeout(() => this.launch(id), WRITE_RETRY_MS).unref();
      })
      .finally(() => this.running.delete(id));
  }

  private async run(id: string, signal: AbortSignal): Promise<void> {
    const update: UpdateJob = (change) => this.update(id, change);
    while (!this.closing) {
      const record = this.store.get(id);
      if (!record || record.outcome) return;
      const result = await this.executor
        .execute(record, update, signal)
        .catch((error: unknown): JobResult => ({ status: 'failed', message: messageOf(error) }));
      // Keep the event text unless the job is done: a retry may need it.
      const untrusted = result.status === 'done' ? undefined : record.untrusted;
      update(({ isRestarting }) =>
        isRestarting && result.status !== 'done' && !signal.aborted
          ? // A gated run resumes by itself, and would take a retry for a person's.
            { isRestarting: undefined, isRetry: record.config.profile ? undefined : true }
          : { isRestarting: undefined, outcome: { ...result, at: Date.now() }, untrusted },
      );
      if (!this.closing) await this.cleanup.tidy(record.owner);
    }
  }

  private takeOverWhenGone(id: string, peerId: string): void {
    const subscription = this.peers.onPeerExit((peer) => {
      if (peer.id !== peerId) return;
      subscription.dispose();
      this.launch(id);
    });
  }

  private update(id: string, change: Parameters<UpdateJob>[0]): void {
    if (this.closing) return;
    this.store.update(id, change);
    this.notify(id);
  }

  private notify(id: string): void {
    if (this.closing) return;
    this.changed.fire(id);
    this.peers.broadcast({ type: 'workChanged', workId: id });
  }

  private waitFor(id: string, predicate: (record: JobRecord) => boolean): Promise<JobRecord> {
    return new Promise((resolve, reject) => {
      const check = (): void => {
        const record = this.store.get(id);
        if (record && !predicate(record)) return;
        subscription.dispose();
        if (record) resolve(record);
        else reject(new Error(`There is no job with the id ${id}.`));
      };
      const subscription = this.onChange((changedId) => changedId === id && check());
      check();
    });
  }
}
