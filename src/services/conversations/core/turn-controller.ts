import type { TurnSettings } from '../../../shared/conversation';
import { messageOf } from '../../../shared/errors';
import { resolveSettings } from '../../../shared/model-choice';
import type { Answer, Prompt } from '../../../shared/prompts';
import type { AccountRouter } from '../../codex/accounts';
import {
  DisconnectedError,
  type LiveThread,
  type ThreadEvent,
  type ThreadHistory,
  type TranscriptEvent,
} from '../../codex/protocol';
import type { CodexSetup } from '../../codex/setup';
import { Emitter } from '../../platform/events';
import type { Log } from '../../platform/log';
import { SerialQueue } from '../../platform/serial-queue';
import type { TurnRecorder } from '../../review';
import { WORKTREE_NOT_READY } from '../store/error-messages';
import { titleFromMessage } from '../store/message-text';
import type { MessagePayload, Outbox } from '../store/outbox';
import type { StoredConversation } from '../store/stored-conversation';
import type { TranscriptModel } from '../transcript/transcript-model';
import { accessNotice } from './access-notice';
import { CapacityRetry } from './capacity-retry';
import { Failover } from './failover';
import type { OpenPrompts } from './open-prompts';
import { OutboxSender } from './outbox-sender';
import type { ConversationStateModel } from './state-model';
import type { ThreadOwnership } from './thread-ownership';

/** The parts of one conversation that its driver works with. */
export interface DriverParts {
  readonly stored: StoredConversation;
  readonly outbox: Outbox;
  readonly ownership: ThreadOwnership;
  readonly transcript: TranscriptModel;
  readonly prompts: OpenPrompts;
  readonly recorder: TurnRecorder;
  readonly presenter: ConversationStateModel;
  readonly accountRouter: AccountRouter;
  /** False while its worktree is half made, or gone. */
  readonly allowsTurns: () => boolean;
  readonly referencesOf: (payload: MessagePayload) => Promise<string[]>;

  readonly callTool: (tool: string, input: unknown) => Promise<string>;
}

type Start = (thread: LiveThread) => Promise<void>;

/** Runs a conversation's thread in this window: one operation at a time, and what follows from each event. */
export class TurnController {
  /** Everything that loads, writes to or releases the thread takes its turn here. */
  private readonly serial = new SerialQueue();
  private readonly delivery: OutboxSender;
  private readonly drain = this.serial.coalesce(async () => {
    const { presenter, ownership } = this.parts;
    // The holder may have died since we looked, and what was queued behind its turn must then wait.
    if (ownership.otherOwner) await presenter.noticeCutOff();
    if (ownership.otherOwner) presenter.announce();
    else await this.delivery.drain();
  });
  private readonly tokensUsed = new Emitter<number>();
  private readonly stopped = new Emitter<void>();
  private readonly caughtUp = new Emitter<void>();
  private readonly failover: Failover;
  private readonly capacity: CapacityRetry;
  /** The latest turn that we started without a message. It has no id until Codex announces it. */
  private started?: { readonly start: Start; turnId?: string };
  private stopping = false;

  readonly onStop = this.stopped.event;
  readonly onCaughtUp = this.caughtUp.event;
  readonly onTokens = this.tokensUsed.event;
  readonly catchUp = this.serial.coalesce(async () => {
    const { presenter, ownership } = this.parts;
    if (presenter.isWatched && (await ownership.rejoin().catch((error: unknown) => this.report(error))))
      presenter.announce();
    await presenter.catchUp();
    this.caughtUp.fire();
  });

  constructor(
    private readonly parts: DriverParts,
    history: ThreadHistory,
    private readonly setup: CodexSetup,
    private readonly log: Log,
  ) {
    const { outbox, ownership, transcript, recorder, presenter } = parts;
    this.delivery = new OutboxSender(outbox, ownership, transcript, history, recorder, {
      isReady: () => setup.current.ready && parts.allowsTurns() && !presenter.isRetrying,
      turnSettings: () => this.turnSettings(),
      referencesOf: parts.referencesOf,

      onRecorded: (clientId) => this.settle(clientId),
      onChanged: () => presenter.announce(),
    });
    this.failover = new Failover(parts, this.serial, log, {
      retry: () => this.retryTurn(),
      giveUp: () => void (this.stopping || this.delivery.pause()),
      deliver: () => this.deliver(),
    });
    this.capacity = new CapacityRetry(parts, this.serial, log, {
      retry: () => this.retryTurn(),
      isStopping: () => this.stopping,
    });
    ownership.onEvent((event) => {
      try {
        this.capacity.receive(event);
        this.receive(event);
      } catch (error) {
        this.report(error);
      }
    });
  }

  /** Sends what can be sent, starting Codex if need be. */
  deliver(): void {
    if (!this.parts.outbox.hasOutgoing()) return;
    this.setup.start();
    this.inBackground(this.drain());
  }

  /** Resolves when no turn runs any more. Queued messages are held back. */
  async stop(): Promise<void> {
    this.stopping = true;
    this.failover.cancel();
    this.capacity.cancel();
    this.stopped.fire();
    this.delivery.stop();
    this.parts.presenter.announce();
    await this.serial
      .run(async () => this.parts.ownership.thread?.interrupt())
      .finally(() => (this.stopping = false));
    this.parts.presenter.announce();
  }

  retry(): Promise<void> {
    return this.serial.run(() => this.retryTurn());
  }

  /** Whether the next turn continues this failed one. */
  async wasRetried(turnId: string): Promise<boolean> {
    return (await this.failover.wasRetried(turnId)) || this.capacity.wasRetried(turnId);
  }

  /** Runs `work` with nothing else using the thread, which stays where it is. */
  runExclusive<T>(work: () => Promise<T>): Promise<T> {
    return this.serial.run(work);
  }

  /** For a turn that carries no message, inside `runHere`. Does nothing if one runs already. */
  async startTurn(start: Start): Promise<void> {
    if (!this.parts.allowsTurns()) throw new Error(WORKTREE_NOT_READY);
    const thread = await this.parts.ownership.acquire();
    if (!thread || thread.isBusy) return;
    await this.parts.recorder.beforeTurn();
    this.started = { start };
    await start(thread).catch((error: unknown) => {
      this.started = undefined;
      throw error;
    });
  }

  /** Takes the conversation from whichever window has it, and runs `work` in its turn. */
  async takeOverAndRun<T>(work: () => Promise<T>): Promise<T> {
    const { ownership, presenter } = this.parts;
    await ownership.askOwner('handOver');
    try {
      return await this.serial.run(() => ownership.findOtherOwner().then(work));
    } finally {
      presenter.publish();
      ownership.notifyPeers();
      this.deliver();
    }
  }

  /** Stops, settles what was on its way, and lets go of the thread. */
  async handOver(): Promise<void> {
    const { ownership, recorder, presenter } = this.parts;
    await this.stop();
    await this.serial.run(async () => {
      await recorder.settled();
      if (ownership.thread) await this.delivery.reconcile(ownership.thread);
      await ownership.release();
      presenter.announce();
    });
  }

  /** Resolves when the work that was under way has ended, snapshots included. */
  settled(): Promise<void> {
    return this.serial.run(() => this.parts.recorder.flush());
  }

  inBackground(work: Promise<unknown>): void {
    work.catch((error: unknown) => this.report(error));
  }

  private report(error: unknown): void {
    // Codex's end is reported by itself if it is a fault, and it is none when the window closes.
    const level = error instanceof DisconnectedError ? 'warn' : 'error';
    this.log[level](`Conversation ${this.parts.stored.id}: ${messageOf(error)}`);
  }

  private receive(event: ThreadEvent): void {
    const { stored, prompts, presenter } = this.parts;
    switch (event.type) {
      case 'prompt':
        return prompts.add(event.prompt, (answer) => {
          event.answer(answer);
          this.noteAnswer(event.prompt, answer);
        });
      case 'promptClosed':
        return prompts.close(event.promptId);
      case 'context':
        stored.update({ context: event.usage });
        return presenter.announce();
      case 'tokens':
        return this.tokensUsed.fire(event.count);
      case 'goal':
        return;
      case 'subagent':
        return presenter.announce();
      case 'toolUse':
        return event.waitFor(
          this.parts.recorder.onToolUse(event, this.parts.ownership.thread?.isSandboxed ?? false),
        );
      case 'toolCall':
        return event.answer(this.parts.callTool(event.tool, event.input));
      case 'closed':
        return this.afterClose(event.leftRunning);
      default:
        return this.progress(event);
    }
  }

  private noteAnswer(prompt: Prompt, answer: Answer): void {
    const { transcript } = this.parts;
    const notice = accessNotice(prompt, answer);
    try {
      if (notice && transcript.lastTurn) transcript.addStoredItem(transcript.lastTurn.id, notice);
    } catch (error) {
      // Codex has its answer, so the prompt must close all the same.
      this.report(error);
    }
  }

  private progress(event: TranscriptEvent): void {
    const { transcript, recorder, ownership, presenter } = this.parts;
    transcript.receive(event);
    if (event.type === 'item') {
      if (event.item.kind === 'user' && event.item.clientId) this.settle(event.item.clientId);
      ownership.notifyPeers();
    } else if (event.type === 'turnStarted') {
      recorder.beginTurn(event.turn.id);
      if (this.started) this.started.turnId ??= event.turn.id;
      presenter.announce();
    } else if (event.type === 'turnEnded') {
      const goesOn = !this.stopping && this.failover.afterTurn(event.turnId);
      // After Stop the queue is paused already, and what was typed since is meant to go out.
      if (event.outcome.status !== 'completed' && !this.stopping && !goesOn) this.delivery.pause();
      presenter.announce();
      this.deliver();
    }
  }

  private afterClose(leftRunning = false): void {
    const { prompts, recorder, transcript, presenter, ownership } = this.parts;
    this.failover.cancel();
    prompts.closeAll();
    recorder.close(leftRunning);
    if (transcript.interruptRunningTurn()) this.delivery.pause();
    presenter.storeActivity();
    presenter.announce();
    // A later drain may have loaded the thread again by the time this runs.
    this.inBackground(this.serial.run(async () => ownership.thread ?? ownership.release()));
    this.deliver();
  }

  private settle(clientId: string): void {
    const { stored, outbox, presenter } = this.parts;
    const payload = outbox.payloadOf(clientId);
    stored.atomically(() => {
      outbox.markRecorded(clientId);
      this.delivery.afterRecorded(clientId);
      if (payload && stored.read().title === '') stored.update({ title: titleFromMessage(payload) });
    });
    presenter.announce();
  }

  /** A compaction or a review is run again as such. An errand keeps its narrower access and its schema. */
  private retryTurn(): Promise<void> {
    const { outbox, transcript } = this.parts;
    if (this.started?.turnId && this.started.turnId === transcript.lastTurn?.id)
      return this.startTurn(this.started.start);
    return this.startTurn((thread) => {
      const { access, outputSchema } = outbox.payloadOf(transcript.lastMessageId ?? '')?.turn ?? {};
      return thread.retry({ ...this.turnSettings(), forceReadOnly: access === 'read-only' }, outputSchema);
    });
  }

  turnSettings(): TurnSettings {
    return resolveSettings(this.parts.stored.read().settings, this.setup.current);
  }
}
