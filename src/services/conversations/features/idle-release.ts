import type { ThreadEvent } from '../../codex/protocol';
import type { TurnRecorder } from '../../review';
import type { ConversationFeature } from '../core/feature';
import type { ConversationStateModel } from '../core/state-model';
import type { ThreadLock } from '../core/thread-lock';
import type { ThreadOwnership } from '../core/thread-ownership';
import type { OutboxReader } from '../store/outbox';

/** A day. A timer cannot wait much longer than three weeks. */
const MAX_RELEASE_SECONDS = 86_400;

/** Unloads a thread that has been idle for a while, so that its tool processes end. */
export class IdleRelease implements ConversationFeature {
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly state: ConversationStateModel,
    private readonly outbox: OutboxReader,
    private readonly ownership: ThreadOwnership,
    private readonly lock: ThreadLock,
    private readonly recorder: TurnRecorder,
    /** Zero keeps the thread loaded. */
    private readonly seconds: () => number,
  ) {}

  onThreadEvent({ type }: ThreadEvent): void {
    if (type === 'closed') this.onStateChange();
  }

  onThreadLoaded(): void {
    this.onStateChange();
  }

  onStateChange(): void {
    if (!this.isIdle) {
      clearTimeout(this.timer);
      this.timer = undefined;
    } else if (!this.timer && this.seconds() > 0) {
      const release = (): void => this.lock.runInBackground(() => this.release(timer));
      const timer = setTimeout(release, Math.min(this.seconds(), MAX_RELEASE_SECONDS) * 1000);
      this.timer = timer;
    }
  }

  private get isIdle(): boolean {
    const { goal, retry, terminals } = this.state.current;
    if (!this.ownership.thread || this.state.isTurnActive) return false;
    return goal?.status !== 'active' && !retry && !terminals && this.outbox.pending().length === 0;
  }

  /** Sending needs the same lock, so a message either comes before this check or loads the thread again. */
  private async release(timer: NodeJS.Timeout): Promise<void> {
    await this.recorder.settled();
    if (timer !== this.timer) return;
    this.timer = undefined;
    if (!this.isIdle) return;
    await this.ownership.release();
    this.ownership.notifyPeers();
    // This also sends a message that another window queued while we still had the lease.
    this.state.update(() => this.state.dropUnusedTranscript());
  }
}
