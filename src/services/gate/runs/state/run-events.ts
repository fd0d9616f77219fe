import { setImmediate as nextTick, setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '../../../../shared/errors';
import { Emitter } from '../../../platform/events';
import type { Log } from '../../../platform/log';
import type { Peers } from '../../../platform/peers/peers';
import type { RunQueries } from './run-queries';
import type { RunRepository } from './run-repository';

/** On exit, wait at most this long for peers to receive the last change, since one of them may hang. */
const FLUSH_TIMEOUT_MS = 2000;

/** Notifies this process and its peers that a run has changed. */
export class RunEvents {
  private readonly changed = new Emitter<string>();
  private readonly pending = new Set<Promise<unknown>>();
  private disposed = false;

  readonly onChange = this.changed.event;

  constructor(
    repository: RunRepository,
    private readonly queries: RunQueries,
    peers: Peers,
    private readonly log: Log,
  ) {
    repository.onWrite((runId) => {
      this.changed.fire(runId);
      // Notify peers on a later tick, after any enclosing transaction has ended.
      this.track(nextTick().then(() => peers.notifyAll({ type: 'runChanged', runId })));
    });
    peers.onPeerExit(() => this.track(this.notifyOrphaned()));
  }

  /** Reading the run connects to the process that drives it, which is how we later notice that process's exit. */
  async onPeerChange(runId: string): Promise<void> {
    if (this.disposed) return;
    await this.queries.get(runId);
    this.changed.fire(runId);
  }

  /** Notifies only this process, since peers watch the files and worktrees themselves. */
  onFilesChange(runId: string): void {
    if (!this.disposed) this.changed.fire(runId);
  }

  async dispose(): Promise<void> {
    this.disposed = true;
    this.changed.dispose();
    await Promise.race([Promise.all(this.pending), delay(FLUSH_TIMEOUT_MS, undefined, { ref: false })]);
  }

  private async notifyOrphaned(): Promise<void> {
    if (this.disposed) return;
    for (const runId of await this.queries.orphaned()) this.changed.fire(runId);
  }

  private track(work: Promise<unknown>): void {
    const tracked = work
      .catch((error: unknown) => this.log.warn(`Could not publish a run's change: ${messageOf(error)}`))
      .finally(() => this.pending.delete(tracked));
    this.pending.add(tracked);
  }
}
