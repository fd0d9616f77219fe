import { activityWithoutOwner, isTurnActive } from '../../../shared/conversation';
import type { Turn } from '../../../shared/transcript';
import type { CodexSetup } from '../../codex/setup';
import { Emitter } from '../../platform/events';
import type { TurnRecorder } from '../../review';
import { CODEX_NOT_READY } from '../store/error-messages';
import type { MessageQueue } from './message-queue';
import type { OutboxSender } from './outbox-sender';
import type { ConversationStateModel } from './state-model';
import type { ThreadLock } from './thread-lock';
import type { ThreadOwnership } from './thread-ownership';
import type { TranscriptFollower } from './transcript-follower';
import type { TurnRetry } from './turn-retry';

/** Decides when a conversation's turns run in this process: sending, stopping, taking over and handing over. */
export class TurnController {
  private readonly stopped = new Emitter<void>();
  private readonly caughtUp = new Emitter<void>();
  private readonly drain: () => Promise<void>;
  private isStopping = false;

  readonly onStop = this.stopped.event;
  readonly onCaughtUp = this.caughtUp.event;
  /** Reads what other processes may have changed. */
  readonly catchUp: () => Promise<void>;

  constructor(
    private readonly state: ConversationStateModel,
    private readonly queue: MessageQueue,
    private readonly ownership: ThreadOwnership,
    private readonly lock: ThreadLock,
    private readonly sender: OutboxSender,
    private readonly retry: TurnRetry,
    private readonly recorder: TurnRecorder,
    private readonly setup: CodexSetup,
    private readonly follower: TranscriptFollower,
  ) {
    this.drain = lock.coalesce(async () => {
      // The owner may have died since we looked, and what was queued behind its turn must then wait.
      if (ownership.otherOwner) await this.checkOwner();
      if (!ownership.otherOwner) await sender.drain(() => setup.current.ready && !retry.blocksQueue);
      state.refresh();
    });
    this.catchUp = lock.coalesce(async () => {
      if (state.isWatched) await ownership.rejoin().catch(lock.logError);
      // While we own the thread, its events keep us current.
      if (!ownership.thread) await this.checkOwner();
      state.refresh();
      if (!ownership.thread && state.isWatched) await this.readTurns();
      this.caughtUp.fire();
    });
    state.onUpdate(() => this.wakeSender());
    ownership.onLoaded(() => state.refresh());
    ownership.onLoaded(() => follower.stop());
    follower.onLost(() => void this.catchUp().catch(lock.logError));
  }

  /** Sends what can be sent, starting Codex if need be. Each update of the state does so by itself. */
  wakeSender(): void {
    if (!this.queue.entries.hasOutgoing()) return;
    this.setup.start();
    this.drain().catch(this.lock.logError);
  }

  /** Resolves when no turn runs any more. The queue is paused. */
  async stop(): Promise<void> {
    this.isStopping = true;
    const interrupted = this.lock.run(async () => this.ownership.thread?.interrupt());
    this.retry.cancel();
    this.stopped.fire();
    this.queue.pauseAll();
    await interrupted.finally(() => (this.isStopping = false));
    this.state.refresh();
  }

  stopInBackground(): void {
    this.stop().catch(this.lock.logError);
  }

  afterTurn(turn: Turn): void {
    // After Stop the queue is paused already, and what was typed since is meant to go out.
    if (this.isStopping || this.retry.afterTurn(turn)) return;
    if (turn.status !== 'completed') this.queue.pauseUserMessages();
  }

  afterClose(wasTurnRunning: boolean, hasCrashed = false): void {
    this.lock.runInBackground(async () => {
      // Another process must not start a turn while calls that outlived the crash can still write.
      if (hasCrashed) await this.recorder.settled();
      // A later drain may have loaded the thread again by the time this runs.
      if (this.ownership.thread) return;
      await this.ownership.release();
      if (!hasCrashed) return;
      // Other windows found the conversation taken meanwhile, and may have queued a message.
      this.ownership.notifyPeers();
      this.wakeSender();
    });
    this.state.update(() => {
      if (wasTurnRunning) this.queue.pauseUserMessages();
      this.state.storeActivity();
    });
  }

  async requireCodex(): Promise<void> {
    if (!(await this.setup.settled()).ready) throw new Error(CODEX_NOT_READY);
  }

  /** Takes the conversation from whichever process owns it, and runs `work` under the thread lock. */
  async takeOverAndRun<T>(work: () => Promise<T>): Promise<T> {
    await this.ownership.askOwner('handOver');
    try {
      return await this.lock.run(() => this.ownership.findOtherOwner().then(work));
    } finally {
      this.state.update();
      // The work may have changed the turns, which are no part of the state.
      this.ownership.notifyPeers();
    }
  }

  /** Stops, finds out what became of the messages in flight, and releases the thread. */
  async handOver(): Promise<void> {
    await this.stop();
    await this.lock.run(async () => {
      await this.recorder.settled();
      if (this.ownership.thread) await this.sender.reconcile(this.ownership.thread);
      await this.ownership.release();
      this.state.refresh();
    });
  }

  /** Resolves when the work that was under way has ended, snapshots included. */
  settled(): Promise<void> {
    return this.lock.run(() => this.recorder.flush());
  }

  private async readTurns(): Promise<void> {
    const { follower, ownership, state } = this;
    if (follower.isFollowing(ownership.otherOwner)) return;
    follower.stop();
    await state.loadHistory();
    state.refresh();
    if (ownership.otherOwner && state.isWatched && !state.current.loadError)
      follower.follow(ownership.otherOwner);
  }

  /** A turn or a countdown that is stored as running, with no owner, ended with its process. */
  private async checkOwner(): Promise<void> {
    // Read first: what the user sends while we check was not queued behind that turn.
    const queued = this.state.current.pending.filter(
      ({ state, origin }) => state === 'editing' || (state === 'queued' && !origin?.event),
    );
    if ((await this.ownership.findOtherOwner()) || this.state.isOwnedHere) return;
    const { activity } = this.state;
    if (activityWithoutOwner(activity) === activity) return;
    this.state.refresh(() => {
      if (isTurnActive(activity)) this.queue.pause(queued);
      this.state.resetActivity(activityWithoutOwner(activity));
    });
  }
}
