import type { AccessOptions } from '../../shared/access-choices';
import type { ConversationState, TurnSettings } from '../../shared/conversation';
import { resolveSettings } from '../../shared/model-choice';
import type { Patch } from '../../shared/patches';
import type { Answer, Prompt } from '../../shared/prompts';
import type { ReviewTarget } from '../../shared/review';
import type { SideRequest } from '../codex/protocol';
import type { CodexSetup } from '../codex/setup';
import { Emitter, type Disposable, type Event } from '../platform/events';
import type { ConversationTopic } from '../platform/peers/peer-messages';
import type { TurnRecorder } from '../review';
import { UsageMeter, type UsageTracker } from '../usage';
import type { ConversationFeature } from './core/feature';
import { MessageComposer } from './core/message-composer';
import { MessageQueue } from './core/message-queue';
import { MessageTracker, type MessageOutcome } from './core/message-tracker';
import { OpenPrompts } from './core/open-prompts';
import { OutboxSender } from './core/outbox-sender';
import type { ConversationReferences } from './core/references';
import { CapacityPolicy, FailoverPolicy } from './core/retry-policies';
import { ConversationStateModel } from './core/state-model';
import { ThreadEventHandler } from './core/thread-event-handler';
import { ThreadLock } from './core/thread-lock';
import { ThreadOwnership, type OwnershipServices } from './core/thread-ownership';
import { TurnController } from './core/turn-controller';
import { TurnRetry } from './core/turn-retry';
import { TurnStarter, type TurnConditions } from './core/turn-starter';
import { AccessOptionsLoader } from './features/access-options';
import { AutomatedMessages, type AutomatedMessage, type PostOptions } from './features/automated-messages';
import { BackgroundTerminals } from './features/background-terminals';
import { Goals } from './features/goals';
import { IdleRelease } from './features/idle-release';
import { ModelSwitch } from './features/model-switch';
import { Rewind } from './features/rewind';
import type { DividerStore } from './store/divider-store';
import { NO_MESSAGES, TURN_RUNNING } from './store/error-messages';
import { titleFromText } from './store/message-text';
import type { Outbox } from './store/outbox';
import type { StoredConversation } from './store/stored-conversation';
import { TranscriptModel } from './transcript/transcript-model';

export interface ConversationServices extends OwnershipServices {
  readonly setup: CodexSetup;
  readonly dividers: DividerStore;
  /** How long an idle thread stays loaded. Zero is for ever. */
  readonly releaseSeconds: () => number;
  readonly accessOptions: (folder: string) => Promise<AccessOptions>;
  readonly maskSecrets: (text: string) => string;
  readonly usage: UsageTracker;
  readonly references: ConversationReferences;
  readonly recorderFor: (conversationId: string, folder: () => string) => TurnRecorder;
}

/** What can be done with one conversation in this process. It goes on whether or not a view shows it. */
export class Conversation {
  readonly composer: MessageComposer;
  readonly queue: Pick<MessageQueue, 'setEditing' | 'move' | 'sendNow' | 'resume'>;
  readonly transcript: TranscriptModel;
  readonly tracker: Omit<MessageTracker, 'onThreadEvent'>;
  readonly rewind: Rewind;
  readonly goals: Goals;
  readonly terminals: BackgroundTerminals;
  readonly onPrompt: Event<Prompt>;
  /** What one model request used, a subagent's included. Only in the process that runs the turn. */
  readonly onTokens: Event<number>;
  private readonly model: ConversationStateModel;
  private readonly ownership: ThreadOwnership;
  private readonly lock: ThreadLock;
  private readonly starter: TurnStarter;
  private readonly controller: TurnController;
  private readonly prompts: OpenPrompts;
  private readonly automated: AutomatedMessages;
  private readonly meter: UsageMeter;
  private readonly access: AccessOptionsLoader;
  private readonly patched = new Emitter<Patch>();

  readonly onPatch = this.patched.event;

  constructor(
    private readonly stored: StoredConversation,
    outbox: Outbox,
    private readonly services: ConversationServices,
  ) {
    const { setup, threadHistory: history, projects, references, accountRouter, tools, log } = services;
    const folder = (): string => stored.read().folder;
    const conditions: TurnConditions = {
      allowsTurns: () => projects.allowsTurns(folder()),
      settings: () => resolveSettings(stored.read().settings, setup.current),
    };
    const recorder = services.recorderFor(stored.id, folder);
    const transcript = new TranscriptModel(history, outbox, services.dividers, (id) =>
      recorder.turnChanges(id),
    );
    const ownership = (this.ownership = new ThreadOwnership(stored, transcript, services));
    const lock = (this.lock = new ThreadLock(stored.id, log));
    const state = (this.model = new ConversationStateModel(
      stored,
      outbox,
      ownership,
      transcript,
      projects,
      log,
    ));
    const queue = (this.queue = new MessageQueue(outbox, state));
    const sender = new OutboxSender(
      stored,
      queue,
      ownership,
      transcript,
      recorder,
      conditions,
      history,
      references,
    );
    const starter = (this.starter = new TurnStarter(ownership, transcript, outbox, recorder, conditions));
    const policies = [new CapacityPolicy(outbox), new FailoverPolicy(stored.id, ownership, accountRouter)];
    const retry = new TurnRetry(policies, state, queue, transcript, starter, lock, log);
    const controller = new TurnController(state, queue, ownership, lock, sender, retry, recorder, setup);
    const events = new ThreadEventHandler(
      stored,
      state,
      ownership,
      transcript,
      recorder,
      sender,
      controller,
      tools,
    );
    const tracker = new MessageTracker(
      stored,
      outbox,
      state,
      ownership,
      transcript,
      history,
      retry.retriedTurnIds,
    );

    this.transcript = transcript;
    this.controller = controller;
    this.tracker = tracker;
    this.composer = new MessageComposer(stored, state, queue);
    this.prompts = new OpenPrompts(state, transcript, lock.logError);
    this.automated = new AutomatedMessages(
      stored,
      state,
      queue,
      ownership,
      controller,
      tracker,
      conditions,
      setup,
    );
    this.rewind = new Rewind(stored, state, controller, ownership, transcript, this.composer, history);
    this.goals = new Goals(stored, state, queue, ownership, lock, controller, starter, transcript, history);
    this.terminals = new BackgroundTerminals(state, ownership, lock, transcript);
    this.access = new AccessOptionsLoader(state, ownership, () => services.accessOptions(folder()));
    this.meter = new UsageMeter(stored.id, services.usage, () => ({
      rate: ownership.thread?.rate ?? conditions.settings(),
      account: ownership.account,
    }));
    this.onPrompt = this.prompts.onAdded;
    this.onTokens = events.onTokens;

    // Those before `events` must be up to date when it publishes the state. Those after it read the transcript.
    this.connect([
      { onThreadEvent: (event) => this.meter.receive(event) },
      retry,
      starter,
      this.prompts,
      events,
      tracker,
      this.goals,
      this.terminals,
      this.access,
      new ModelSwitch(state, ownership, lock, transcript, conditions, setup),
      new IdleRelease(state, outbox, ownership, lock, recorder, services.releaseSeconds),
    ]);
    transcript.onPatch((patch) => this.patched.fire(patch));
    state.onChange((current) => this.patched.fire({ op: 'state', state: current }));
    this.composer.onDraft(({ text, byOtherWindow }) => {
      if (byOtherWindow) return;
      ownership.notifyPeers('draftChanged');
      if (text !== '') recorder.warmUp();
    });
  }

  get id(): string {
    return this.stored.id;
  }

  get state(): ConversationState {
    return this.model.current;
  }

  get threadId(): string | undefined {
    return this.stored.read().threadId;
  }

  get runsHere(): boolean {
    return this.ownership.thread?.isWorking ?? false;
  }

  /** Keeps the transcript loaded and current for as long as a view shows it. */
  watch(): Disposable {
    const watching = this.model.watch();
    this.services.setup.start();
    this.resume();
    return watching;
  }

  /** Reads what other processes may have changed, and sends what can be sent. */
  resume(): void {
    if (this.services.setup.current.ready) this.access.refresh();
    this.controller.catchUp().catch(this.lock.logError);
    this.controller.wakeSender();
  }

  /** For when the database accepts writes again. */
  recover(): void {
    this.model.refresh();
    this.ownership.notifyPeers();
    this.resume();
  }

  /** Resolves when the work that was under way has ended, snapshots included. */
  settled(): Promise<void> {
    return this.controller.settled();
  }

  configure(settings: TurnSettings): void {
    this.model.update(() => this.stored.update({ settings }));
  }

  /** Reaches the turn in whichever process it runs. */
  async answer(promptId: string, answer: Answer): Promise<void> {
    if (this.ownership.otherOwner) return this.ownership.forwardAnswer(promptId, answer);
    const stops = answer.kind === 'decision' && answer.decision === 'cancel';
    // Codex ends only the turn. We must pause the queue, and stop the turn's commands and subagents.
    if (this.prompts.answer(promptId, answer) && stops) this.controller.stopInBackground();
  }

  /** Allows what Codex's automatic review denied, and has the agent try it again. */
  async overrule(itemId: string): Promise<void> {
    await this.controller.takeOverAndRun(async () => {
      const thread = await this.ownership.acquire();
      const denial = this.transcript.notice(itemId)?.denial;
      if (!thread || !denial) return;
      await thread.overrideDenial(denial.event);
      const text = `You overruled Auto-review, and allowed: ${denial.action}`;
      this.transcript.replaceNotice({ id: itemId, kind: 'notice', severity: 'info', text });
      this.composer.sendText('I allow the action that the automatic review denied. Try it again.');
    });
  }

  /** Call it before Codex ends. */
  async restoreProfile(): Promise<void> {
    if (this.state.goal?.status !== 'active') await this.ownership.thread?.restoreProfile();
  }

  /** The newest prompt that another process waits to have answered. */
  async promptInOtherProcess(): Promise<Prompt | undefined> {
    await this.controller.catchUp();
    return this.ownership.otherOwner && this.state.prompts.at(-1);
  }

  /** Runs the message's turn in this process, and resolves when it has ended. Aborting stops the turn. */
  async runAutomated(message: AutomatedMessage, signal?: AbortSignal): Promise<MessageOutcome> {
    const outcome = await this.automated.run(message, signal);
    // The reply ends up in reports and logs.
    return { ...outcome, reply: this.services.maskSecrets(outcome.reply) };
  }

  /** Sends through whichever process owns the conversation. Resolves once recorded, or removed by the user. */
  postAutomated(message: AutomatedMessage, options?: PostOptions): Promise<'recorded' | 'removed'> {
    return this.automated.post(message, options);
  }

  /** Runs the failed last turn again, in whichever process owns the conversation. The queue stays paused. */
  async retryTurn(variables?: readonly string[]): Promise<void> {
    if (variables) this.stored.update({ variables });
    if (!(await this.ownership.askOwner('retryTurn'))) await this.retryHere();
  }

  /** Resolves when no turn runs any more. The queue is paused. */
  async stop(): Promise<void> {
    if (this.ownership.otherOwner && (await this.ownership.askOwner('stop'))) return;
    await this.stopHere();
  }

  /** Retries a failed turn, which needs no message, or asks Codex to go on with an interrupted one. */
  async continue(): Promise<void> {
    if (this.transcript.lastTurn?.status !== 'failed') return this.composer.sendContinue();
    if (this.ownership.otherOwner && (await this.ownership.askOwner('retry'))) return;
    await this.retryHere();
    this.queue.resume();
  }

  /** Stops the running turn and goes on with it, so that a pending switch of account applies now. */
  async switchAccountNow(): Promise<void> {
    if (!this.model.isBusy) return;
    const hadGoal = this.state.goal?.status === 'active';
    await this.stop();
    if (hadGoal) return this.goals.perform('continue').then(() => this.queue.resume());
    // The turn may have ended by itself in the meantime.
    if (this.transcript.lastTurn?.status === 'completed') this.queue.resume();
    else await this.continue();
  }

  /** Shows whether its next turn will use another account, and sends what waited for one. */
  onAccountsChange(): void {
    this.model.update();
  }

  /** Has Codex's own reviewer look at the repository, as a turn of this conversation. */
  async startReview(target: ReviewTarget): Promise<void> {
    this.requireIdle();
    await this.controller.requireCodex();
    await this.controller.takeOverAndRun(async () => {
      await this.starter.start((thread) => thread.startReview(target));
      if (this.stored.read().title === '') this.stored.update({ title: 'Code review' });
    });
  }

  /** Returns false, having done nothing, if a turn runs. */
  compact(): Promise<boolean> {
    return this.controller.takeOverAndRun(() => this.starter.start((thread) => thread.compact()));
  }

  sideRequest(request: SideRequest, signal: AbortSignal): Promise<string> {
    return this.ownership.sideRequest({ ...request, onUsed: this.meter.sideRequestRecorder() }, signal);
  }

  /** Later turns work in this folder, or else in a scratch folder. */
  async moveTo(folder = this.services.projects.scratchFolder(this.id)): Promise<void> {
    await this.controller.catchUp();
    if (folder === this.state.folder) return;
    this.requireIdle();
    await this.controller.takeOverAndRun(async () => {
      this.requireIdle();
      await this.ownership.release();
      this.stored.update({ folder });
    });
    this.access.refresh();
  }

  async takeOver(): Promise<void> {
    await this.controller.takeOverAndRun(() => this.ownership.acquire());
  }

  /** Unloads the thread if it is idle, so that it takes no memory and any window can go on with it. */
  async unloadIfIdle(): Promise<void> {
    if (!this.ownership.thread) return;
    await this.controller.takeOverAndRun(async () => {
      if (!this.runsHere && this.state.pending.length === 0) await this.ownership.release();
    });
  }

  /** Reads the file changes of this turn again, or of all turns. */
  refreshChanges(turnId?: string): void {
    this.transcript.refreshChanges(turnId);
    this.ownership.notifyPeers();
  }

  async rename(name: string): Promise<void> {
    await this.services.threadHistory.rename(this.recordedThreadId(), name);
    this.showTitle(name);
  }

  /** For a name that Codex has already. */
  showTitle(name: string): void {
    this.model.update(() => this.stored.update({ title: titleFromText(name) }));
  }

  async setArchived(archived: boolean): Promise<void> {
    const threadId = this.recordedThreadId();
    await this.controller.catchUp();
    if (archived && this.model.isBusy) throw new Error('Stop the conversation before archiving it.');
    if (archived && this.state.pending.length > 0) {
      throw new Error('The conversation has unsent messages. Send or remove them before archiving it.');
    }
    await this.controller.takeOverAndRun(async () => {
      await this.ownership.release();
      await this.services.threadHistory.setArchived(threadId, archived);
      this.stored.update({ archived });
    });
  }

  async onPeerMessage(request: ConversationTopic): Promise<void> {
    switch (request) {
      case 'changed':
        this.controller.catchUp().catch(this.lock.logError);
        this.transcript.refreshChanges();
        return this.ownership.thread && this.controller.wakeSender();
      case 'draftChanged':
        return this.composer.reloadDraft();
      case 'stop':
        return this.stopHere();
      case 'retry':
        return this.retryHere().then(() => this.queue.resume());
      case 'retryTurn':
        return this.retryHere();
      case 'handOver':
        return this.controller.handOver();
    }
  }

  /** Each hook is a listener of its own, so one that throws does not keep the others from running. */
  private connect(features: readonly ConversationFeature[]): void {
    for (const feature of features) {
      this.ownership.onEvent((event) => feature.onThreadEvent?.(event));
      this.ownership.onLoaded(() => feature.onThreadLoaded?.());
      this.model.onChange((state) => feature.onStateChange?.(state));
      this.controller.onCaughtUp(() => feature.onCaughtUp?.());
      this.controller.onStop(() => feature.onStop?.());
    }
  }

  private stopHere(): Promise<void> {
    this.tracker.recordUserStop();
    return this.controller.stop();
  }

  private async retryHere(): Promise<void> {
    await this.lock.run(() => this.starter.retry());
  }

  private requireIdle(): void {
    if (this.model.isBusy) throw new Error(TURN_RUNNING);
  }

  private recordedThreadId(): string {
    const { threadId, title } = this.stored.read();
    if (!threadId || title === '') throw new Error(NO_MESSAGES);
    return threadId;
  }
}
