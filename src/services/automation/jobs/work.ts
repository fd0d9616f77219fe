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

/** After the database has refused a write. */
const TRY_AGAIN_MS = 5000;

/** Conversations and gated runs that monitors and schedules start. Each starts once, whatever is killed when. */
export class Work {
  private readonly changed = new Emitter<string>();
  private readonly here = new Map<string, AbortController>();
  private closing = false;

  /** A piece of work got its conversation or has ended, in this process or another. Fires with its id. */
  readonly onChange = this.changed.event;

  constructor(
    private readonly store: WorkStore,
    private readonly performer: Performer,
    private readonly leases: Leases,
    private readonly peers: Peers,
    private readonly log: Log,
  ) {}

  /** Stores it at once. Resolves when it has its conversation, or has ended without one. The work goes on. */
  start(assignment: Assignment): Promise<WorkRecord> {
    this.store.add(assignment);
    this.adopt(assignment.id, assignment);
    this.carry(assignment.id);
    return this.until(assignment.id, ({ conversationId, outcome }) => Boolean(conversationId ?? outcome));
  }

  /** Resolves when it has an outcome. */
  ended(id: string): Promise<WorkRecord> {
    return this.until(id, ({ outcome }) => outcome !== undefined);
  }

  /** Opens ended work again, in the conversation or run that it has. False if that is gone, or does not fit the settings. */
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
   * Gives open work new settings. A turn that has lost the model would go on with the old ones once that is back, so
   * it is started again. False if the work does not fit them.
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

  /** Stops its turn or run, in whichever process. */
  async interrupt(id: string): Promise<void> {
    const record = this.store.get(id);
    if (record) await this.performer.interrupt(record);
  }

  /** As it stands now, also if a person went on with it after its end. Nothing if its record is gone. */
  async progressOf(id: string): Promise<Progress | undefined> {
    const record = this.store.get(id);
    return record && this.performer.progressOf(record);
  }

  /** Takes up what a process that has ended left unfinished. Call it on becoming the owner's process. */
  resume(owner: string, settings?: WorkSettings): void {
    for (const { id } of this.store.open(owner)) {
      if (settings) this.adopt(id, settings);
      this.carry(id);
    }
  }

  /** Only what this process carries out. */
  stop(id: string): void {
    this.here.get(id)?.abort();
  }

  get(id: string): WorkRecord | undefined {
    return this.store.get(id);
  }

  /** What has not ended, oldest first. */
  open(owner: string): WorkRecord[] {
    return this.store.open(owner);
  }

  tokensSince(owner: string, at: number): number {
    return this.store.tokensSince(owner, at);
  }

  /** Drops our records of it. Conversations, runs and worktrees stay. */
  forget(owner: string, endedBefore = Number.MAX_SAFE_INTEGER): void {
    this.store.forget(owner, endedBefore);
  }

  /** Another process has changed it. */
  hear(id: string): void {
    this.changed.fire(id);
  }

  /** What is under way stays open, for `resume`. Whoever waits for it is never answered. */
  dispose(): void {
    this.closing = true;
    this.changed.dispose();
    for (const stop of this.here.values()) stop.abort();
  }

  /** Stores the settings for its next try. Nothing if it is gone or does not fit them. */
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
        if (!this.closing) this.log.error(`Work ${id}: ${messageOf(error)}`);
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
        // A retry may need the event.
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
        else reject(new Error(`There is no work with the id ${id}.`));
      };
      const watching = this.onChange((changedId) => changedId === id && look());
      look();
    });
  }
}
