import { setImmediate as nextTick, setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '../../../shared/errors';
import { Emitter } from '../../platform/events';
import type { Log } from '../../platform/log';
import type { Peers } from '../../platform/peers/peers';
import type { Records } from './records';
import type { Views } from './views';

/** On exit, wait at most this long for peers to receive the last change, since one of them may hang. */
const FAREWELL_MS = 2000;

/** Notifies this process and its peers that a run has changed. */
export class News {
  private readonly changed = new Emitter<string>();
  private readonly underWay = new Set<Promise<unknown>>();
  private disposed = false;

  readonly onChange = this.changed.event;

  constructor(
    records: Records,
    private readonly views: Views,
    peers: Peers,
    private readonly log: Log,
  ) {
    records.onWrite((runId) => {
      this.changed.fire(runId);
      // Notify peers on a later tick, after any enclosing transaction has ended.
      this.track(nextTick().then(() => peers.tellAll({ type: 'runChanged', runId })));
    });
    peers.onGone(() => this.track(this.noticeEnds()));
  }

  /** Reading the run connects to the process that drives it, which is how we later notice that process's exit. */
  async hear(runId: string): Promise<void> {
    if (this.disposed) return;
    await this.views.get(runId);
    this.changed.fire(runId);
  }

  /** Notifies only this process, since peers watch the files themselves. */
  filesChanged(runId: string): void {
    if (!this.disposed) this.changed.fire(runId);
  }

  async dispose(): Promise<void> {
    this.disposed = true;
    this.changed.dispose();
    await Promise.race([Promise.all(this.underWay), delay(FAREWELL_MS, undefined, { ref: false })]);
  }

  private async noticeEnds(): Promise<void> {
    if (this.disposed) return;
    for (const runId of await this.views.abandoned()) this.changed.fire(runId);
  }

  private track(work: Promise<unknown>): void {
    const tracked = work
      .catch((error: unknown) => this.log.warn(`Could not publish a run's change: ${messageOf(error)}`))
      .finally(() => this.underWay.delete(tracked));
    this.underWay.add(tracked);
  }
}
