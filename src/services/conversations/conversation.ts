import type { AccessOptions } from '../../shared/access-choices';
import { isAtWork, type ConversationState, type TurnSettings } from '../../shared/conversation';
import { resolveSettings } from '../../shared/model-choice';
import type { Patch } from '../../shared/patches';
import type { Answer, Prompt } from '../../shared/prompts';
import type { ReviewTarget } from '../../shared/review';
import type { SideRequest } from '../codex/protocol/side-request';
import type { References } from './references';
import { Emitter, type Disposable, type Event } from '../platform/events';
import type { ConversationMessage } from '../platform/peers/messages';
import type { TurnRecorder } from '../review/turn-recorder';
import type { CodexSetup } from '../codex/setup/codex-setup';
import type { Dividers } from './dividers';
import type { Outbox } from './outbox';
import { Meter } from '../usage/meter';
import type { Usage } from '../usage/usage';
import { AccessOptionsLoader } from './access-options';
import { Composer } from './composer';
import { Custody, type CustodyServices } from './custody';
import { Driver, type DriverParts } from './driver';
import { Errands, type Errand, type ErrandOutcome } from './errands';
import { Goals } from './goals';
import { IdleRelease } from './idle-release';
import { MessageProgress } from './message-progress';
import { titleOf } from './message-text';
import { ModelSwitch } from './model-switch';
import { OpenPrompts } from './open-prompts';
import { Posts, type Post, type PostOptions, type PostOutcome } from './posts';
import { Presenter } from './presenter';
import type { Progress } from './progress';
import { CODEX_NOT_READY, NO_MESSAGES, TURN_RUNNING } from './refusals';
import { Rewind } from './rewind';
import type { StoredConversation } from './stored-conversation';
import { Terminals } from './terminals';
import { Transcript } from './transcript';

export interface ConversationServices extends CustodyServices {
  readonly setup: CodexSetup;
  readonly dividers: Dividers;
  /** How long an idle thread stays loaded. Zero is for ever. */
  readonly releaseSeconds: () => number;
  readonly accessOptions: (folder: string) => Promise<AccessOptions>;
  readonly maskSecrets: (text: string) => string;
  readonly usage: Usage;
  readonly references: References;
  readonly recorderFor: (conversationId: string, folder: () => string) => TurnRecorder;
}

/** What can be done with one conversation in this window. It goes on whether or not a view shows it. */
export class Conversation {
  readonly composer: Composer;
  readonly transcript: Transcript;
  readonly rewind: Rewind;
  readonly goals: Goals;
  readonly terminals: Terminals;
  private readonly custody: Custody;
  private readonly presenter: Presenter;
  private readonly driver: Driver;
  private readonly errands: Errands;
  private readonly posts: Posts;
  private readonly progress: MessageProgress;
  private readonly meter: Meter;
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
    const transcript = new Transcript(threadHistory, outbox, dividers, (turnId) =>
      recorder.changesOf(turnId),
    );
    const custody = new Custody(stored, transcript, services);
    const presenter = new Presenter(
      stored,
      outbox,
      custody,
      transcript,
      prompts,
      (path) => projects.nameOf(path),
      log,
    );
    const parts: DriverParts = {
      stored,
      outbox,
      custody,
      transcript,
      prompts,
      recorder,
      presenter,
      seating: services.seating,
      allowsTurns: () => projects.allowsTurns(folder()),
      referencesOf: (payload) => services.references.for(stored.id, payload),

      callTool: (tool, input) => tools.call(tool, input, stored.id),
    };
    this.meter = new Meter(stored.id, services.usage, () => ({
      rate: custody.thread?.rate ?? resolveSettings(stored.read().settings, setup.current),
      account: custody.account,
    }));
    custody.onEvent((event) => this.meter.receive(event));
    const driver = new Driver(parts, threadHistory, setup, log);
    const composer = new Composer(stored, outbox, () => {
      presenter.announce();
      driver.deliver();
    });

    this.transcript = transcript;
    this.custody = custody;
    this.presenter = presenter;
    this.driver = driver;
    this.onTokens = driver.onTokens;
    this.progress = new MessageProgress(parts, threadHistory);
    this.errands = new Errands(parts, driver, this.progress, setup);
    this.posts = new Posts(parts, driver, setup);
    this.composer = composer;
    this.goals = new Goals(parts, driver, threadHistory, setup);
    this.terminals = new Terminals(parts, driver);
    this.access = new AccessOptionsLoader(parts, services.accessOptions);
    new ModelSwitch(parts, driver, setup);
    new IdleRelease(parts, driver, services.releaseSeconds);
    this.rewind = new Rewind(stored, custody, transcript, composer, threadHistory, (work) =>
      driver.runHere(work),
    );
    transcript.onPatch((patch) => this.patched.fire(patch));
    presenter.onChange((state) => this.patched.fire({ op: 'state', state }));
    composer.onDraft(({ text, byOtherWindow }) => {
      if (byOtherWindow) return;
      custody.tellOthers('draftChanged');
      if (text !== '') recorder.warm();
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
    return this.custody.thread?.isAtWork ?? false;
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
    this.driver.inBackground(this.driver.catchUp());
    this.driver.deliver();
  }

  /** The database takes writes again. */
  recover(): void {
    this.presenter.announce();
    this.custody.tellOthers();
    this.resume();
  }

  /** Resolves when the work that was under way has ended, snapshots included. */
  settled(): Promise<void> {
    return this.driver.settled();
  }

  configure(settings: TurnSettings): void {
    this.stored.update({ settings });
    this.presenter.announce();
  }

  /** Reaches the turn in whichever process it runs. */
  async answer(promptId: string, answer: Answer): Promise<void> {
    if (this.custody.other) return this.custody.passAnswer(promptId, answer);
    const stops = answer.kind === 'decision' && answer.decision === 'cancel';
    // Codex ends only the turn. What waits behind it, and what it set going, is ours to stop.
    if (this.prompts.answer(promptId, answer) && stops) this.driver.inBackground(this.driver.stop());
  }

  /** Allows what Codex's automatic review denied, and has the agent try it again. */
  async overrule(itemId: string): Promise<void> {
    await this.driver.runHere(async () => {
      const thread = await this.custody.acquire();
      const denial = this.transcript.notice(itemId)?.denial;
      if (!thread || !denial) return;
      await thread.overrule(denial.event);
      const text = `You overruled Auto-review, and allowed: ${denial.action}`;
      this.transcript.replaceNotice({ id: itemId, kind: 'notice', severity: 'info', text });
      this.composer.sendAside('I allow the action that the automatic review denied. Try it again.');
    });
  }

  /** Before Codex ends. */
  async restoreProfile(): Promise<void> {
    if (this.state.goal?.status !== 'active') await this.custody.thread?.restoreProfile();
  }

  /** The newest prompt that another process waits to have answered. */
  async promptElsewhere(): Promise<Prompt | undefined> {
    await this.driver.catchUp();
    return this.custody.other && this.state.prompts.at(-1);
  }

  /** Sends a message of ours. Resolves when its turn has ended and is snapshotted. Aborting stops the turn. */
  async errand(errand: Errand, signal?: AbortSignal): Promise<ErrandOutcome> {
    const outcome = await this.errands.run(errand, signal);
    // The reply ends up in reports and logs.
    return { ...outcome, reply: this.services.maskSecrets(outcome.reply) };
  }

  /** Sends a message of ours through whichever process holds the conversation. Resolves when Codex has recorded it. */
  post(post: Post, options?: PostOptions): Promise<PostOutcome> {
    return this.posts.post(post, options);
  }

  /** What became of a message of ours. Nothing until Codex has recorded it. */
  progressOf(messageId: string): Promise<Progress | undefined> {
    return this.progress.of(messageId);
  }

  /** Runs the failed last turn again, in whichever process holds the conversation. The user's queue stays held. */
  async retryTurn(variables?: readonly string[]): Promise<void> {
    if (variables) this.stored.update({ variables });
    if (!(await this.custody.askHolder('retryTurn'))) await this.driver.retry();
  }

  /** Resolves when no turn runs any more. Queued messages are held back. */
  async stop(): Promise<void> {
    if (this.custody.other && (await this.custody.askHolder('stop'))) return;
    await this.stopHere();
  }

  /** Retries a failed turn, which needs no message, or asks Codex to go on with an interrupted one. */
  async continue(): Promise<void> {
    if (this.transcript.lastTurn?.status !== 'failed') return this.composer.sendContinue();
    if (this.custody.other && (await this.custody.askHolder('retry'))) return;
    await this.retryHere();
  }

  /** Stops the running turn and goes on with it, so that a pending switch of account applies now. */
  async switchNow(): Promise<void> {
    if (!isAtWork(this.state.activity)) return;
    const hadGoal = this.state.goal?.status === 'active';
    await this.stop();
    if (hadGoal) return this.goals.perform('continue').then(() => this.composer.resumeQueue());
    // The turn may have ended by itself in the meantime.
    if (this.transcript.lastTurn?.status === 'completed') this.composer.resumeQueue();
    else await this.continue();
  }

  /** Shows whether its next turn will use another account, and sends what waited for one. */
  followAccounts(): void {
    this.presenter.publish();
    this.driver.deliver();
  }

  /** Has Codex's own reviewer look at the repository, as a turn of this conversation. */
  async startReview(target: ReviewTarget): Promise<void> {
    if (isAtWork(this.state.activity)) throw new Error(TURN_RUNNING);
    const { ready } = await this.services.setup.settled();
    if (!ready) throw new Error(CODEX_NOT_READY);
    await this.driver.runHere(async () => {
      await this.driver.startTurn((thread) => thread.startReview(target));
      if (this.stored.read().title === '') this.stored.update({ title: 'Code review' });
    });
  }

  /** Returns false, having done nothing, if a turn runs. */
  compact(): Promise<boolean> {
    return this.driver.runHere(async () => {
      let began = false;
      await this.driver.startTurn((thread) => thread.compact().then(() => void (began = true)));
      return began;
    });
  }

  askAside(request: SideRequest, signal: AbortSignal): Promise<string> {
    return this.custody.askAside({ ...request, onUsed: this.meter.aside() }, signal);
  }

  /** Later turns work in this folder, or else in a scratch folder. */
  async moveTo(folder = this.services.projects.scratchFolder(this.id)): Promise<void> {
    await this.driver.catchUp();
    if (folder === this.state.folder) return;
    const refuseIfAtWork = (): void => {
      if (this.runsHere || isAtWork(this.state.activity)) throw new Error(TURN_RUNNING);
    };
    refuseIfAtWork();
    await this.driver.runHere(async () => {
      refuseIfAtWork();
      await this.custody.release();
      this.stored.update({ folder });
    });
    this.access.refresh();
  }

  async takeOver(): Promise<void> {
    await this.driver.runHere(() => this.custody.acquire());
  }

  /** Unloads the thread if it is at rest, so that it takes no memory and any window can go on with it. */
  async letGo(): Promise<void> {
    if (!this.custody.thread) return;
    await this.driver.runHere(async () => {
      if (!this.runsHere && this.state.pending.length === 0) await this.custody.release();
    });
  }

  /** The card of this turn, or of any, has changed. */
  refreshChanges(turnId?: string): void {
    this.transcript.refreshChanges(turnId);
    this.custody.tellOthers();
  }

  async rename(name: string): Promise<void> {
    await this.services.threadHistory.rename(this.recordedThreadId(), name);
    this.showTitle(name);
  }

  /** For a name that Codex has already. */
  showTitle(name: string): void {
    this.stored.update({ title: titleOf(name) });
    this.presenter.announce();
  }

  async setArchived(archived: boolean): Promise<void> {
    const threadId = this.recordedThreadId();
    await this.driver.catchUp();
    const { activity, pending } = this.state;
    if (archived && isAtWork(activity)) throw new Error('Stop the conversation before archiving it.');
    if (archived && pending.length > 0) {
      throw new Error('The conversation has unsent messages. Send or remove them before archiving it.');
    }
    await this.driver.runHere(async () => {
      await this.custody.release();
      await this.services.threadHistory.setArchived(threadId, archived);
      this.stored.update({ archived });
    });
  }

  async answerPeer(request: ConversationMessage['type']): Promise<void> {
    switch (request) {
      case 'changed':
        this.driver.inBackground(this.driver.catchUp());
        this.transcript.refreshChanges();
        return this.custody.thread && this.driver.deliver();
      case 'draftChanged':
        return this.composer.followOtherWindow();
      case 'stop':
        return this.stopHere();
      case 'retry':
        return this.retryHere();
      case 'retryTurn':
        return this.driver.retry();
      case 'handOver':
        return this.driver.handOver();
    }
  }

  private stopHere(): Promise<void> {
    this.progress.noteStop();
    return this.driver.stop();
  }

  private async retryHere(): Promise<void> {
    await this.driver.retry();
    this.composer.resumeQueue();
  }

  private recordedThreadId(): string {
    const { threadId, title } = this.stored.read();
    if (!threadId || title === '') throw new Error(NO_MESSAGES);
    return threadId;
  }
}
