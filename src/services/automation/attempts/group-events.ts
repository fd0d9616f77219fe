import { messageOf } from '../../../shared/errors';
import type { Runs } from '../../gate';
import { Emitter } from '../../platform/events';
import type { Log } from '../../platform/log';
import type { Peers } from '../../platform/peers/peers';
import type { GroupCloser } from './group-closer';
import type { GroupStore } from './group-store';

/** Tells this process and its peers that a group has changed, and closes one whose result has been taken. */
export class GroupEvents {
  private readonly changed = new Emitter<string>();
  private readonly pending = new Set<Promise<unknown>>();
  private isDisposed = false;

  readonly onChange = this.changed.event;

  constructor(
    private readonly store: GroupStore,
    private readonly runs: Runs,
    private readonly closer: GroupCloser,
    peers: Peers,
    private readonly log: Log,
  ) {
    store.onWrite((groupId) => {
      this.changed.fire(groupId);
      peers.broadcast({ type: 'attemptsChanged', groupId });
    });
    peers.on('attemptsChanged', ({ groupId }) => this.changed.fire(groupId));
    peers.onPeerExit(() => store.open().forEach(({ id }) => this.changed.fire(id)));
    runs.onChange((runId) => this.track(runId));
  }

  /** A command exits right after it has taken a result, and the other attempts must still be abandoned. */
  async dispose(): Promise<void> {
    this.isDisposed = true;
    await Promise.all(this.pending);
    this.changed.dispose();
  }

  private track(runId: string): void {
    if (this.isDisposed) return;
    const work = this.onRunChange(runId)
      .catch((error: unknown) => this.log.warn(`Could not follow an attempt: ${messageOf(error)}`))
      .finally(() => this.pending.delete(work));
    this.pending.add(work);
  }

  private async onRunChange(runId: string): Promise<void> {
    const run = await this.runs.get(runId);
    if (!run?.attempt || !this.store.find(run.attempt.groupId)) return;
    this.changed.fire(run.attempt.groupId);
    if (run.ownerLabel === undefined) await this.closer.closeIfDone(run.attempt.groupId);
  }
}
