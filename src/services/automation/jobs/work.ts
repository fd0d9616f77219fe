import { messageOf } from '../../../shared/errors';
import type { Progress } from '../../conversations/progress';
import { Emitter } from '../../platform/events';
import type { Log } from '../../platform/log';
import type { Peers } from '../../platform/peers/peers';
import type { Leases } from '../../platform/peers/leases';
import { isRefusedWrite } from '../../platform/database/storage-error';
import type { Assignment, WorkRecord, WorkStore } from './work-store';
import type { Note, Performer } from './performer';
import type { Ending } from './work-progress';
import { canGoOnWith, isOutdated, type WorkSettings } from './work-settings';

const TRY_AGAIN_MS = 5000;

/** Runs the jobs that monitors and schedules start. Each job starts once, even if a process is killed. */
export class Work {
  private readonly changed = new Emitter<string>();
  private readonly here = new Map<string, AbortController>();
  private closing = false;

  /** Fires with a job's id whenever its record changes, in this process or another. */
  readonly onChange = this.changed.event;

  constructor(
    private readonly store: WorkStore,
    private readonly performer: Performer,
    private readonly leases: Leases,
    private readonly peers: Peers,
    private readonly log: Log,
  ) {}

  /** Stores and starts the job. Resolves once it has a conversation, or has ended without one. */
  start(assignment: Assignment): Promise<WorkRecord> {
    this.store.add(assignment);
    this.adopt(assignment.id, assignment);
    this.carry(assignment.id);
    return this.until(assignment.id, ({ conversationId, outcome }) => Boolean(conversationId ?? outcome));
  }

  ended(id: string): Promise<WorkRecord> {
    return this.until(id, ({ outcome }) => outcome !== undefined);
  }

  /** Reopens an ended job in its conversation or run. False if the job is gone or cannot use the settings. */
  retry(id: string, settings: WorkSettings): boolean {
    if (!this.adopt(id, settings)) return false;
    this.note(id, ({ outcome }) =>
      outcome
        ? { outcome: undefined, isRetry: true, lastOutage: outcome.outage ? outcome.message : undefined }
        : {},
    );
    this.carry(id);
    return true;
  }

  /**
   * Gives an open job new settings, or returns false if it cannot use them. A turn that is waiting for the model is
   * restarted, since it would otherwise continue with the old settings.
   */
  async reconfigure(id: string, settings: WorkSettings): Promise<boolean> {
    const record = this.adopt(id, settings);
    if (!record) return false;
    if (record.outcome || record.isRestarting || !isOutdated(record)) return true;
    if (!(await this.performer.progressOf(record)).outage) return true;
    this.note(id, ({ outcome }) => (outcome ? {} : { isRestarting: true }));
    await this.interrupt(id);
    return true;
  }

  /** Stops the job's turn or run, in whichever process it runs. */
  async interrupt(id: string): Promise<void> {
    const record = this.store.get(id);
    if (record) await this.performer.interrupt(record);
  }

  /** Includes whatever a person did after the job ended. Undefined if the job's record is gone. */
  async progressOf(id: string): Promise<Progress | undefined> {
    const record = this.store.get(id);
    return record && this.performer.progressOf(record);
  }

  /** Continues the jobs that an exited process left open. Call this on taking over their monitor. */
  resume(owner: string, settings?: WorkSettings): void {
    for (const { id } of this.store.open(owner)) {
      if (settings) this.adopt(id, settings);
      this.carry(id);
    }
  }

  /** Stops the job only if this process runs it. */
  stop(id: string): void {
    this.here.get(id)?.abort();
  }

  get(id: string): WorkRecord | undefined {
    return this.store.get(id);
  }

  /** Oldest first. */
  open(owner: string): WorkRecord[] {
    return this.store.open(owner);
  }

  tokensSince(owner: string, at: number): number {
    return this.store.tokensSince(owner, at);
  }

  /** Deletes only the job records. Conversations, runs and worktrees stay. */
  forget(owner: string, endedBefore = Number.MAX_SAFE_INTEGER): void {
    this.store.forget(owner, endedBefore);
  }

  hear(id: string): void {
    this.changed.fire(id);
  }

  /** Running jobs stay open, for `resume`. Promises that wait for them never settle. */
  dispose(): void {
    this.closing = true;
    this.changed.dispose();
    for (const stop of this.here.values()) stop.abort();
  }

  /** Stores the settings for the job's next try. Undefined if the job is gone or cannot use them. */
  private adopt(id: string, settings: WorkSettings): WorkRecord | undefined {
    const record = this.store.get(id);
    if (!record || !canGoOnWith(record, settings)) return undefined;
    const { config, variables } = settings;
    if (JSON.stringify([config, variables]) !== JSON.stringify([record.config, record.variables]))
      this.note(id, () => ({ config, variables }));
    return { ...record, config, variables };
  }

  private carry(id: string): void {
    if (this.closing || this.here.has(id)) return;
    const stop = new AbortController();
    this.here.set(id, stop);
    this.carryOut(id, stop.signal)
      .catch((error: unknown) => {
        if (!this.closing) this.log.error(`Job ${id}: ${messageOf(error)}`);
        if (isRefusedWrite(error)) setTimeout(() => this.carry(id), TRY_AGAIN_MS).unref();
      })
      .finally(() => this.here.delete(id));
  }

  private async carryOut(id: string, signal: AbortSignal): Promise<void> {
    const lease = `work:${id}`;
    const other = await this.leases.acquire(lease);
    if (other) return this.standBy(id, other.id);
    try {
      const note: Note = (change) => this.note(id, change);
      while (!this.closing) {
        const record = this.store.get(id);
        if (!record || record.outcome) return;
        const ending = await this.performer
          .perform(record, note, signal)
          .catch((error: unknown): Ending => ({ status: 'failed', message: messageOf(error) }));
        // Keep the event text unless the job is done: a retry may need it.
        const untrusted = ending.status === 'done' ? undefined : record.untrusted;
        note(({ isRestarting }) =>
          isRestarting && ending.status !== 'done' && !signal.aborted
            ? { isRestarting: undefined, isRetry: true }
            : { isRestarting: undefined, outcome: { ...ending, at: Date.now() }, untrusted },
        );
      }
    } finally {
      this.leases.release(lease);
    }
  }

  private standBy(id: string, peerId: string): void {
    const watching = this.peers.onGone((peer) => {
      if (peer.id !== peerId) return;
      watching.dispose();
      this.carry(id);
    });
  }

  private note(id: string, change: Parameters<Note>[0]): void {
    if (this.closing) return;
    this.store.update(id, change);
    this.changed.fire(id);
    this.peers.broadcast({ type: 'workChanged', workId: id });
  }

  private until(id: string, holds: (record: WorkRecord) => boolean): Promise<WorkRecord> {
    return new Promise((resolve, reject) => {
      const look = (): void => {
        const record = this.store.get(id);
        if (record && !holds(record)) return;
        watching.dispose();
        if (record) resolve(record);
        else reject(new Error(`There is no job with the id ${id}.`));
      };
      const watching = this.onChange((changedId) => changedId === id && look());
      look();
    });
  }
}
