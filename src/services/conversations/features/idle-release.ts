import { isTurnActive } from '../../../shared/conversation';
import type { DriverParts, TurnController } from '../core/turn-controller';

export const DEFAULT_RELEASE_SECONDS = 60;
/** A day. A timer cannot wait much longer than three weeks. */
const MAX_RELEASE_SECONDS = 86_400;

/** Unloads a thread that has been idle for a while, so that its tool processes end. */
export class IdleRelease {
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly parts: DriverParts,
    private readonly controller: TurnController,
    /** Zero keeps the thread loaded. */
    private readonly seconds: () => number,
  ) {
    parts.presenter.onChange(() => this.reconsider());
    parts.ownership.onLoaded(() => this.reconsider());
    parts.ownership.onEvent(({ type }) => type === 'closed' && this.reconsider());
  }

  private get isIdle(): boolean {
    const { ownership, presenter, outbox } = this.parts;
    const { activity, goal, retry, terminals } = presenter.state;
    if (!ownership.thread || ownership.thread.isWorking || isTurnActive(activity)) return false;
    return goal?.status !== 'active' && !retry && !terminals && outbox.pending().length === 0;
  }

  private reconsider(): void {
    if (!this.isIdle) {
      clearTimeout(this.timer);
      this.timer = undefined;
    } else if (!this.timer && this.seconds() > 0) {
      const release = (): void =>
        this.controller.inBackground(this.controller.runExclusive(() => this.release(timer)));
      const timer = setTimeout(release, Math.min(this.seconds(), MAX_RELEASE_SECONDS) * 1000);
      this.timer = timer;
    }
  }

  /** Sending takes its turn in the same line, so a message comes before this look or loads the thread again. */
  private async release(timer: NodeJS.Timeout): Promise<void> {
    const { ownership, presenter, recorder } = this.parts;
    await recorder.settled();
    if (timer !== this.timer) return;
    this.timer = undefined;
    if (!this.isIdle) return;
    await ownership.release();
    presenter.forgetIfUnwatched();
    ownership.notifyPeers();
    // Another window may have queued a message while we still had the lease.
    this.controller.deliver();
  }
}
