import type { AccessOptions } from '../../shared/access-choices';
import { isTurnActive, type ConversationState, type TurnSettings } from '../../shared/conversation';
import { resolveSettings } from '../../shared/model-choice';
import type { Patch } from '../../shared/patches';
import type { Answer, Prompt } from '../../shared/prompts';
import type { ReviewTarget } from '../../shared/review';
import type { SideRequest } from '../codex/protocol';
import type { CodexSetup } from '../codex/setup';
import { Emitter, type Disposable, type Event } from '../platform/events';
import type { ConversationPeerMessage } from '../platform/peers/peer-messages';
import type { TurnRecorder } from '../review';
import { UsageMeter, type UsageTracker } from '../usage';
import { Errands, type AutomatedMessage, type MessageOutcome } from './core/automated-messages';
import { MessageComposer } from './core/message-composer';
import { MessageProgress } from './core/message-tracker';
import { OpenPrompts } from './core/open-prompts';
import { Posts, type Post, type PostOptions, type PostOutcome } from './core/posts';
import type { ConversationReferences } from './core/references';
import { ConversationStateModel } from './core/state-model';
import { ThreadOwnership, type OwnershipServices } from './core/thread-ownership';
import { TurnController, type DriverParts } from './core/turn-controller';
import { AccessOptionsLoader } from './features/access-options';
import { BackgroundTerminals } from './features/background-terminals';
import { Goals } from './features/goals';
import { IdleRelease } from './features/idle-release';
import { ModelSwitch } from './features/model-switch';
import { Rewind } from './features/rewind';
import type { DividerStore } from './store/divider-store';
import { CODEX_NOT_READY, NO_MESSAGES, TURN_RUNNING } from './store/error-messages';
import { titleFromText } from './store/message-text';
import type { Outbox } from './store/outbox';
import type { StoredConversation } from './store/stored-conversation';
import { TranscriptModel } from './transcript/transcript-model';
import type { TurnProgress } from './transcript/turn-progress';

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

/** What can be done with one conversation in this window. It goes on whether or not a view shows it. */
export class Conversation {
  readonly composer: MessageComposer;
  readonly transcript: TranscriptModel;
  readonly rewind: Rewind;
  readonly goals: Goals;
  readonly terminals: BackgroundTerminals;
  private readonly ownership: ThreadOwnership;
  private readonly presenter: ConversationStateModel;
  private readonly controller: TurnController;
  private readonly errands: Errands;
  private readonly posts: Posts;
  private readonly progress: MessageProgress;
  private readonly meter: UsageMeter;
  private readonly access: AccessOptionsLoader;
  private readonly prompts = new OpenPrompts(() => this.presenter.announce());
  private readonly patched = new Emitter<Patch>();

  readonly onPatch = this.patched.event;
  readonly onPrompt: Event<Prompt> = this.prompts.onAdded;
  /** What one model request used, a subagent's included. Only in the process that runs the turn. */
  readonly onTokens: Event<number>;

  constructor(
    private readonly stored: StoredConversation,
    outbox: Outbox,
    private readonly services: ConversationServices,
  ) {
    const { setup, threadHistory, projects, dividers, tools, log } = services;
    const { prompts } = this;
    const folder = (): string => stored.read().folder;
    const recorder = services.recorderFor(stored.id, folder);
    const transcript = new TranscriptModel(threadHistory, outbox, dividers, (turnId) =>
      recorder.turnChanges(turnId),
    );
    const ownership = new ThreadOwnership(stored, transcript, services);
    const presenter = new ConversationStateModel(
      stored,
      outbox,
      ownership,
      transcript,
      prompts,
      (path) => projects.nameOf(path),
      log,
    );
    const parts: DriverParts = {
      stored,
      outbox,
      ownership,
      transcript,
      prompts,
      recorder,
      presenter,
      accountRouter: services.accountRouter,
      allowsTurns: () => projects.allowsTurns(folder()),
      referencesOf: (payload) => services.references.for(stored.id, payload),

      callTool: (tool, input) => tools.call(tool, input, stored.id),
    };
    this.meter = new UsageMeter(stored.id, services.usage, () => ({
      rate: ownership.thread?.rate ?? resolveSettings(stored.read().settings, setup.current),
      account: ownership.account,
    }));
    ownership.onEvent((event) => this.meter.receive(event));
    const controller = new TurnController(parts, threadHistory, setup, log);
    const composer = new MessageComposer(stored, outbox, () => {
      presenter.announce();
      controller.deliver();
    });

    this.transcript = transcript;
    this.ownership = ownership;
    this.presenter = presenter;
    this.controller = controller;
    this.onTokens = controller.onTokens;
    this.progress = new MessageProgress(parts, threadHistory);
    this.errands = new Errands(parts, controller, this.progress, setup);
    this.posts = new Posts(parts, controller, setup);
    this.composer = composer;
    this.goals = new Goals(parts, controller, threadHistory, setup);
    this.terminals = new BackgroundTerminals(parts, controller);
    this.access = new AccessOptionsLoader(parts, services.accessOptions);
    new ModelSwitch(parts, controller, setup);
    new IdleRelease(parts, controller, services.releaseSeconds);
    this.rewind = new Rewind(stored, ownership, transcript, composer, threadHistory, (work) =>
      controller.takeOverAndRun(work),
    );
    transcript.onPatch((patch) => this.patched.fire(patch));
    presenter.onChange((state) => this.patched.fire({ op: 'state', state }));
    composer.onDraft(({ text, byOtherWindow }) => {
      if (byOtherWindow) return;
      ownership.notifyPeers('draftChanged');
      if (text !== '') recorder.warmUp();
    });
  }

  get id(): string {
    return this.stored.id;
  }

  get state(): ConversationState {
    return this.presenter.state;
  }

  get threadId(): string | undefined {
    return this.stored.read().threadId;
  }

  get runsHere(): boolean {
    return this.ownership.thread?.isWorking ?? false;
  }

  /** Keeps the transcript loaded and current for as long as a view shows it. */
  watch(): Disposable {
    const watching = this.presenter.watch();
    this.services.setup.start();
    this.resume();
    return watching;
  }

  /** Looks again at what may have changed behind our back, and sends what can be sent. */
  resume(): void {
    if (this.services.setup.current.ready) this.access.refresh();
    this.controller.inBackground(this.controller.catchUp());
    this.controller.deliver();
  }

  /** The database takes writes again. */
  recover(): void {
    this.presenter.announce();
    this.ownership.notifyPeers();
    this.resume();
  }

  /** Resolves when the work that was under way has ended, snapshots included. */
  settled(): Promise<void> {
    return this.controller.settled();
  }

  configure(settings: TurnSettings): void {
    this.stored.update({ settings });
    this.presenter.announce();
  }

  /** Reaches the turn in whichever process it runs. */
  async answer(promptId: string, answer: Answer): Promise<void> {
    if (this.ownership.otherOwner) return this.ownership.forwardAnswer(promptId, answer);
    const stops = answer.kind === 'decision' && answer.decision === 'cancel';
    // Codex ends only the turn. What waits behind it, and what it set going, is ours to stop.
    if (this.prompts.answer(promptId, answer) && stops) this.controller.inBackground(this.controller.stop());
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

  /** Before Codex ends. */
  async restoreProfile(): Promise<void> {
    if (this.state.goal?.status !== 'active') await this.ownership.thread?.restoreProfile();
  }

  /** The newest prompt that another process waits to have answered. */
  async promptInOtherProcess(): Promise<Prompt | undefined> {
    await this.controller.catchUp();
    return this.ownership.otherOwner && this.state.prompts.at(-1);
  }

  /** Sends a message of ours. Resolves when its turn has ended and is snapshotted. Aborting stops the turn. */
  async runAutomated(runAutomated: AutomatedMessage, signal?: AbortSignal): Promise<MessageOutcome> {
    const outcome = await this.errands.run(runAutomated, signal);
    // The reply ends up in reports and logs.
    return { ...outcome, reply: this.services.maskSecrets(outcome.reply) };
  }

  /** Sends a message of ours through whichever process holds the conversation. Resolves when Codex has recorded it. */
  postAutomated(postAutomated: Post, options?: PostOptions): Promise<PostOutcome> {
    return this.posts.post(postAutomated, options);
  }

  /** What became of a message of ours. Nothing until Codex has recorded it. */
  progressOf(messageId: string): Promise<TurnProgress | undefined> {
    return this.progress.of(messageId);
  }

  /** Runs the failed last turn again, in whichever process holds the conversation. The user's queue stays held. */
  async retryTurn(variables?: readonly string[]): Promise<void> {
    if (variables) this.stored.update({ variables });
    if (!(await this.ownership.askOwner('retryTurn'))) await this.controller.retry();
  }

  /** Resolves when no turn runs any more. Queued messages are held back. */
  async stop(): Promise<void> {
    if (this.ownership.otherOwner && (await this.ownership.askOwner('stop'))) return;
    await this.stopHere();
  }

  /** Retries a failed turn, which needs no message, or asks Codex to go on with an interrupted one. */
  async continue(): Promise<void> {
    if (this.transcript.lastTurn?.status !== 'failed') return this.composer.sendContinue();
    if (this.ownership.otherOwner && (await this.ownership.askOwner('retry'))) return;
    await this.retryHere();
  }

  /** Stops the running turn and goes on with it, so that a pending switch of account applies now. */
  async switchAccountNow(): Promise<void> {
    if (!isTurnActive(this.state.activity)) return;
    const hadGoal = this.state.goal?.status === 'active';
    await this.stop();
    if (hadGoal) return this.goals.perform('continue').then(() => this.composer.resumeQueue());
    // The turn may have ended by itself in the meantime.
    if (this.transcript.lastTurn?.status === 'completed') this.composer.resumeQueue();
    else await this.continue();
  }

  /** Shows whether its next turn will use another account, and sends what waited for one. */
  onAccountsChange(): void {
    this.presenter.publish();
    this.controller.deliver();
  }

  /** Has Codex's own reviewer look at the repository, as a turn of this conversation. */
  async startReview(target: ReviewTarget): Promise<void> {
    if (isTurnActive(this.state.activity)) throw new Error(TURN_RUNNING);
    const { ready } = await this.services.setup.settled();
    if (!ready) throw new Error(CODEX_NOT_READY);
    await this.controller.takeOverAndRun(async () => {
      await this.controller.startTurn((thread) => thread.startReview(target));
      if (this.stored.read().title === '') this.stored.update({ title: 'Code review' });
    });
  }

  /** Returns false, having done nothing, if a turn runs. */
  compact(): Promise<boolean> {
    return this.controller.takeOverAndRun(async () => {
      let began = false;
      await this.controller.startTurn((thread) => thread.compact().then(() => void (began = true)));
      return began;
    });
  }

  sideRequest(request: SideRequest, signal: AbortSignal): Promise<string> {
    return this.ownership.sideRequest({ ...request, onUsed: this.meter.sideRequestRecorder() }, signal);
  }

  /** Later turns work in this folder, or else in a scratch folder. */
  async moveTo(folder = this.services.projects.scratchFolder(this.id)): Promise<void> {
    await this.controller.catchUp();
    if (folder === this.state.folder) return;
    const refuseIfAtWork = (): void => {
      if (this.runsHere || isTurnActive(this.state.activity)) throw new Error(TURN_RUNNING);
    };
    refuseIfAtWork();
    await this.controller.takeOverAndRun(async () => {
      refuseIfAtWork();
      await this.ownership.release();
      this.stored.update({ folder });
    });
    this.access.refresh();
  }

  async takeOver(): Promise<void> {
    await this.controller.takeOverAndRun(() => this.ownership.acquire());
  }

  /** Unloads the thread if it is at rest, so that it takes no memory and any window can go on with it. */
  async unloadIfIdle(): Promise<void> {
    if (!this.ownership.thread) return;
    await this.controller.takeOverAndRun(async () => {
      if (!this.runsHere && this.state.pending.length === 0) await this.ownership.release();
    });
  }

  /** The card of this turn, or of any, has changed. */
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
    this.stored.update({ title: titleFromText(name) });
    this.presenter.announce();
  }

  async setArchived(archived: boolean): Promise<void> {
    const threadId = this.recordedThreadId();
    await this.controller.catchUp();
    const { activity, pending } = this.state;
    if (archived && isTurnActive(activity)) throw new Error('Stop the conversation before archiving it.');
    if (archived && pending.length > 0) {
      throw new Error('The conversation has unsent messages. Send or remove them before archiving it.');
    }
    await this.controller.takeOverAndRun(async () => {
      await this.ownership.release();
      await this.services.threadHistory.setArchived(threadId, archived);
      this.stored.update({ archived });
    });
  }

  async onPeerMessage(request: ConversationPeerMessage['type']): Promise<void> {
    switch (request) {
      case 'changed':
        this.controller.inBackground(this.controller.catchUp());
        this.transcript.refreshChanges();
        return this.ownership.thread && this.controller.deliver();
      case 'draftChanged':
        return this.composer.reloadDraft();
      case 'stop':
        return this.stopHere();
      case 'retry':
        return this.retryHere();
      case 'retryTurn':
        return this.controller.retry();
      case 'handOver':
        return this.controller.handOver();
    }
  }

  private stopHere(): Promise<void> {
    this.progress.noteStop();
    return this.controller.stop();
  }

  private async retryHere(): Promise<void> {
    await this.controller.retry();
    this.composer.resumeQueue();
  }

  private recordedThreadId(): string {
    const { threadId, title } = this.stored.read();
    if (!threadId || title === '') throw new Error(NO_MESSAGES);
    return threadId;
  }
}
