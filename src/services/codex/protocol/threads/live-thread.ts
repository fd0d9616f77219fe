import { isDeepStrictEqual } from 'node:util';
import type { Access, TurnSettings } from '../../../../shared/conversation';
import type { ReviewTarget } from '../../../../shared/review';
import { Emitter } from '../../../platform/events';
import type { v2 } from '../generated';
import type { AccessParams, ThreadPolicy } from '../permissions/thread-policy';
import type { Connection } from '../rpc/connection';
import type { JsonValue } from '../translation/agent-tools';
import { toModelChoice, toTurnContent, type TurnMessage } from '../translation/turn-input';
import { BackgroundTasks, interruptTurn } from './background-tasks';
import { ProviderDiagnosis } from './provider-diagnosis';
import { runningTurn } from './read-turns';
import { ReasoningSummaries } from './reasoning-summaries';
import type { PricingKey, ThreadEvent } from './thread-events';
import { ThreadGoal } from './thread-goal';
import { TurnWaits } from './turn-waits';

export type LiveTurnSettings = TurnSettings & { readonly forceReadOnly?: boolean };

/** A thread that our Codex process has loaded, and of which it is the only writer. */
export class LiveThread {
  /** Turns that Codex has acknowledged or started and not yet ended. The value is true once started. */
  private readonly openTurns = new Map<string, boolean>();
  /** An acknowledgement can arrive after the end of the turn that it names. */
  private readonly endedTurns = new Set<string>();
  private readonly progressed = new Emitter<void>();
  private open = true;
  private compacting = false;
  /** How often Codex has reported a goal that is not active. */
  private goalStops = 0;
  /** The access parameters that the thread has now. Undefined until we have sent them. */
  private access?: AccessParams;
  /** Set from the call of `restoreProfile` until access is granted again. */
  private restoring?: Promise<void>;
  /** Set while a review runs. Codex reports its start, and interrupts it, under the reviewer's turn id. */
  private review?: { turnId?: string; reviewerTurnId?: string };
  private readonly diagnosis: ProviderDiagnosis;
  /** The end of a failed turn, while the provider is asked for its words. */
  private heldEnd?: ThreadEvent;

  readonly backgroundTasks: BackgroundTasks;
  readonly goal: ThreadGoal;
  readonly summaries: ReasoningSummaries;
  readonly waits: TurnWaits;
  /** The settings that we last sent. Codex keeps them for the turns that it starts by itself. */
  settings?: TurnSettings;
  rate?: PricingKey;

  constructor(
    readonly id: string,
    private readonly connection: Connection,
    private readonly folder: string,
    public policy: ThreadPolicy,
    /** The access that the thread was loaded with, and later that of its latest turn. */
    private granted: Access,
    private readonly listener: (event: ThreadEvent) => void,
  ) {
    this.backgroundTasks = new BackgroundTasks(id, connection);
    this.goal = new ThreadGoal(id, connection);
    this.summaries = new ReasoningSummaries(connection, folder);
    this.diagnosis = new ProviderDiagnosis(connection, () => this.rate?.model);
    this.waits = new TurnWaits(this.diagnosis, (wait) => this.receive({ type: 'wait', wait }));
  }

  get isOpen(): boolean {
    return this.open;
  }

  get isBusy(): boolean {
    return this.openTurns.size > 0;
  }

  /** Unlike `isBusy`, also true while a subagent runs on after the turn that started it. */
  get isWorking(): boolean {
    return this.isBusy || this.backgroundTasks.hasSubagents;
  }

  /** Whether the thread's commands run in a sandbox, which keeps them from writing to `.git`. */
  get isSandboxed(): boolean {
    return this.policy.modeFor(this.granted).profile !== undefined;
  }

  get isReadOnly(): boolean {
    return this.policy.modeFor(this.granted).choice.id === 'read-only';
  }

  get canSteer(): boolean {
    return this.review === undefined && !this.compacting;
  }

  needsReloadFor(access: Access): boolean {
    return this.policy.needsReload(this.granted, access);
  }

  /** Starts a turn, or steers the running one. Resolves on acknowledgement, before the message is stored. */
  send(message: TurnMessage, settings: LiveTurnSettings): Promise<void> {
    const outputSchema = message.outputSchema as JsonValue | undefined;
    return this.startTurn({ ...toTurnContent(message), outputSchema }, settings);
  }

  /** Runs the model again without new input. */
  retry(settings: LiveTurnSettings, outputSchema?: object): Promise<void> {
    return this.startTurn({ input: [], outputSchema }, settings);
  }

  /** Applies the settings to later turns that Codex starts by itself. */
  async configure(settings: TurnSettings): Promise<void> {
    const summary = await this.summaries.choose(settings.model);
    const policy = this.policy.params(this.grant(settings.access));
    const params = { threadId: this.id, cwd: this.folder, ...toModelChoice(settings), summary, ...policy };
    await this.connection.request('thread/settings/update', params);
    this.access = policy;
    this.settings = settings;
  }

  /** Switches the model for the rest of a running turn. False if the turn has ended. Throws if Codex refuses. */
  async switchModel(turnId: string, { model, effort }: TurnSettings): Promise<boolean> {
    const params = { threadId: this.id, turnId, model, effort };
    const { status } = await this.connection.request('turn/settings/update', params);
    if (status === 'applied') this.rate = { ...this.rate, model };
    return status === 'applied';
  }

  /** Resolves once the compaction turn has begun, since the response has no turn id. No turn may be running. */
  async compact(): Promise<void> {
    const ended = this.endedTurns.size;
    await this.connection.request('thread/compact/start', { threadId: this.id });
    await this.waitUntil(() => !this.open || this.isBusy || this.endedTurns.size > ended);
    this.compacting = this.isBusy && this.endedTurns.size === ended;
  }

  /** Runs Codex's own reviewer as a turn. No turn may be running. */
  async startReview(target: ReviewTarget): Promise<void> {
    this.review = {};
    try {
      const params = { threadId: this.id, target: toWireTarget(target) };
      const { turn } = await this.connection.request('review/start', params);
      this.openReviewTurn(turn.id);
    } catch (error) {
      this.review = undefined;
      throw error;
    }
  }

  /** Resolves when no turn runs any more, nor any of its commands or subagents. A goal is paused first. */
  async interrupt(): Promise<void> {
    try {
      const paused = this.pauseGoal();
      // The turn is stopped even if Codex refuses to pause the goal, which is reported last.
      const mayHaveGoal = await paused.catch(() => true);
      // The goal may have started a turn whose `turn/started` has not arrived yet.
      const goalTurnId = mayHaveGoal && (await runningTurn(this.connection, this.id));
      if (goalTurnId) this.join(goalTurnId);
      for (const turnId of this.openTurns.keys()) {
        // Codex refuses to interrupt a turn that it has only acknowledged.
        await this.waitUntil(() => this.openTurns.get(turnId) !== false);
        await interruptTurn(this.connection, this.id, this.review?.reviewerTurnId ?? turnId);
        await this.backgroundTasks.stopCommands();
        await this.waitUntil(() => !this.openTurns.has(turnId));
      }
      await this.backgroundTasks.stopSubagents();
      await paused;
    } catch (error) {
      if (this.open) throw error;
    }
  }

  /** Tracks a turn that was already running when we resumed the thread. */
  join(turnId: string): void {
    if (this.open && !this.endedTurns.has(turnId)) this.openTurns.set(turnId, true);
  }

  /** Resolves when Codex has unloaded the thread, so that another process can write to it. */
  async release(): Promise<void> {
    await this.restoreProfile();
    await this.connection.request('thread/unsubscribe', { threadId: this.id }).catch((error: unknown) => {
      if (this.open) throw error;
    });
    // A shared server keeps it loaded for its other clients, and takes messages from any of them.
    if (this.open && this.connection.isShared) this.receive({ type: 'closed' });
    await this.waitUntil(() => !this.open);
  }

  /** Switches back to the user's profile: Codex saves the profile's name, and other clients cannot resume with ours. */
  restoreProfile(): Promise<void> {
    // Send this only once: Codex never answers an update to a thread that it is unloading.
    return (this.restoring ??= this.sendUserProfile());
  }

  /** Tells the agent and the automatic review that a person allows the denied action. */
  async overrideDenial(denial: string): Promise<void> {
    const event = JSON.parse(denial) as JsonValue;
    await this.connection.request('thread/approveGuardianDeniedAction', { threadId: this.id, event });
  }

  receive(event: ThreadEvent): void {
    // Events keep their order, so a later one ends the wait for the provider's words.
    this.releaseEnd();
    if (event.type !== 'turnEnded' || !event.outcome.failure?.unquotedStatus) return this.apply(event);
    this.heldEnd = event;
    void this.diagnosis.quote(event.outcome.failure).then((failure) => {
      if (this.heldEnd === event) this.releaseEnd({ ...event, outcome: { ...event.outcome, failure } });
    });
  }

  private releaseEnd(end = this.heldEnd): void {
    this.heldEnd = undefined;
    if (end) this.apply(end);
  }

  private apply(event: ThreadEvent): void {
    if (event.type === 'turnStarted') this.diagnosis.beginTurn();
    if (this.review && event.type === 'turnStarted') return this.setReviewer(this.review, event.turn.id);
    if (event.type === 'item' || event.type === 'turnEnded') this.openReviewTurn(event.turnId);
    if (event.type === 'turnStarted') {
      // A turn that we started has its rate already. Keep it, since a steer may have changed `settings` since.
      if (!this.openTurns.has(event.turn.id)) this.rate = this.settings && toPricingKey(this.settings);
      this.openTurns.set(event.turn.id, true);
    }
    if (event.type === 'turnEnded') {
      this.review = undefined;
      this.compacting = false;
      this.openTurns.delete(event.turnId);
      this.endedTurns.add(event.turnId);
    }
    if (event.type === 'closed') {
      event = { ...event, leftRunning: this.connection.isShared && this.openTurns.size > 0 };
      this.open = false;
      this.waits.end();
      this.openTurns.clear();
    }
    if (event.type === 'goal' && event.goal?.status !== 'active') this.goalStops++;
    // Codex repeats a thread's last token count when it loads the thread.
    if (event.type === 'tokens' && !this.isWorking) return;
    this.backgroundTasks.receive(event);
    this.listener(event);
    this.progressed.fire();
  }

  /** Returns whether the goal was active. Waits for the event of the pause, which can come after the response. */
  private async pauseGoal(): Promise<boolean> {
    const stops = this.goalStops;
    const wasActive = await this.goal.pause();
    if (wasActive) await this.waitUntil(() => !this.open || this.goalStops > stops);
    return wasActive;
  }

  /** The review's own turn gets no `turn/started`. Its id comes with the acknowledgement or its first item. */
  private openReviewTurn(turnId: string): void {
    if (!this.review || this.review.turnId || this.endedTurns.has(turnId)) return;
    this.review.turnId = turnId;
    this.openTurns.set(turnId, this.review.reviewerTurnId !== undefined);
    const turn = { id: turnId, status: 'running', startedAt: Date.now(), items: [] } as const;
    this.listener({ type: 'turnStarted', turn });
  }

  private setReviewer(review: NonNullable<LiveThread['review']>, reviewerTurnId: string): void {
    review.reviewerTurnId = reviewerTurnId;
    if (review.turnId) this.openTurns.set(review.turnId, true);
    this.progressed.fire();
  }

  private async startTurn(
    content: Omit<v2.TurnStartParams, 'threadId'>,
    settings: LiveTurnSettings,
  ): Promise<void> {
    const summary = await this.summaries.choose(settings.model);
    const access = this.policy.params(this.grant(settings.access), settings.forceReadOnly);
    const isSame = isDeepStrictEqual(access, this.access);
    const steers = this.isBusy;
    const note = content.input.length > 0 && this.policy.modelNote(this.granted);
    // Repeating the note is harmless: Codex passes a context entry to the model only when it is new.
    const additionalContext = {
      ...content.additionalContext,
      ...(note && { sandbox: { kind: 'application', value: note } as const }),
    };
    this.settings = settings;
    if (!steers) this.rate = toPricingKey(settings);
    // The first turn sends the folder, because a thread that was still loaded when we resumed it kept its old one.
    const cwd = this.access === undefined ? this.folder : undefined;
    const overrides = { ...toModelChoice(settings), summary, ...(!isSame && access) };
    const params = { threadId: this.id, cwd, ...overrides, ...content, additionalContext };
    const { turn } = await this.connection.request('turn/start', params);
    // Codex does not report whether a steer's access took effect, so the next turn sends it again.
    this.access = steers && !isSame ? undefined : access;
    const isKnown = this.openTurns.has(turn.id) || this.endedTurns.has(turn.id);
    if (this.open && !isKnown) this.openTurns.set(turn.id, false);
  }

  private async sendUserProfile(): Promise<void> {
    if (!this.open || this.isWorking || this.connection.isShared) return;
    const params = { threadId: this.id, permissions: this.policy.modeFor(this.granted).profileId };
    this.access = undefined;
    await this.connection.request('thread/settings/update', params).catch(() => undefined);
  }

  /** Access that needs a reload is not granted: a working thread cannot be reloaded, and keeps what it has. */
  private grant(access: Access): Access {
    this.restoring = undefined;
    if (!this.needsReloadFor(access)) this.granted = access;
    return this.granted;
  }

  private waitUntil(isReached: () => boolean): Promise<void> {
    if (isReached()) return Promise.resolve();
    return new Promise((resolve) => {
      const subscription = this.progressed.event(() => {
        if (!isReached()) return;
        subscription.dispose();
        resolve();
      });
    });
  }
}

function toPricingKey({ model, fast }: TurnSettings): PricingKey {
  return { model, fast };
}

function toWireTarget(target: ReviewTarget): v2.ReviewTarget {
  if (target.kind === 'uncommitted') return { type: 'uncommittedChanges' };
  if (target.kind === 'branch') return { type: 'baseBranch', branch: target.branch };
  if (target.kind === 'custom') return { type: 'custom', instructions: target.instructions };
  return { type: 'commit', sha: target.sha, title: target.title };
}
