import {
  isOverBudget,
  objectiveProblem,
  type Goal,
  type GoalAction,
  type GoalDraft,
} from '../../shared/goal';
import type { LiveThread } from '../codex/protocol/live-thread';
import type { ThreadEvent } from '../codex/protocol/thread-events';
import type { ThreadHistory } from '../codex/protocol/thread-history';
import type { CodexSetup } from '../codex/setup/codex-setup';
import type { Driver, DriverParts } from './driver';
import { titleOf } from './message-text';
import { ARCHIVED, CODEX_NOT_READY, WORKTREE_NOT_READY } from './refusals';

/** A conversation's goal. Codex keeps it and starts its turns; we show it, and decide when it may go on. */
export class Goals {
  /** The latest turn in which Codex halted the goal. If that turn failed, the failure was the reason. */
  private haltedIn?: string;

  constructor(
    private readonly parts: DriverParts,
    private readonly driver: Driver,
    private readonly history: ThreadHistory,
    private readonly setup: CodexSetup,
  ) {
    parts.custody.onEvent((event) => this.receive(event));
    driver.onCaughtUp(() => parts.presenter.isWatched && !parts.custody.thread && this.refresh());
    parts.custody.onLoaded(() => this.refresh());
    parts.presenter.onChange(({ goal, settings }) => {
      // In plan mode Codex starts no turn for a goal, nor afterwards, and yet calls it active.
      if (goal?.status === 'active' && settings.plan)
        driver.inBackground(driver.inTurn(async () => parts.custody.thread?.goal.pause()));
    });
    driver.onStop(() => (this.haltedIn = undefined));
  }

  private get goal(): Goal | undefined {
    return this.parts.presenter.state.goal;
  }

  /** Starts a new goal, or edits the unfinished one, which stays paused if it was. */
  async set({ objective, tokenBudget }: GoalDraft): Promise<void> {
    const problem = objectiveProblem(objective);
    if (problem) throw new Error(problem);
    const draft = { objective: objective.trim(), tokenBudget };
    // Taking the conversation from another window pauses its goal.
    const wasActive = this.goal?.status === 'active';
    await this.withThread(async (thread) => {
      const { stored } = this.parts;
      const current = await thread.goal.read();
      const isNew = !current || current.status === 'complete';
      // Codex would count the finished goal's tokens towards the new one.
      if (current && isNew) await thread.goal.remove();
      const hasBudget = isNew || !isOverBudget({ ...current, tokenBudget });
      const goesOn = isNew || wasActive || current.status === 'budgetLimited';
      if (hasBudget && goesOn) await this.activate(thread, draft);
      else this.show(await thread.goal.set(undefined, draft));
      if (stored.read().title === '') stored.update({ title: titleOf(objective) });
    });
  }

  /** Pausing or removing lets the running turn finish. */
  async perform(action: GoalAction): Promise<void> {
    this.haltedIn = undefined;
    await this.withThread(async (thread) => {
      const current = await thread.goal.read();
      if (!current) return this.show(undefined);
      if (action === 'remove') return thread.goal.remove().then(() => this.show(undefined));
      if (action === 'pause') return this.show(await thread.goal.set('paused'));
      if (isOverBudget(current)) throw new Error('The goal has used up its token budget. Edit it to go on.');
      await this.activate(thread);
    });
  }

  private async withThread(work: (thread: LiveThread) => Promise<void>): Promise<void> {
    if (this.parts.stored.read().archived) throw new Error(ARCHIVED);
    if (!(await this.setup.settled()).ready) throw new Error(CODEX_NOT_READY);
    await this.driver.runHere(async () => {
      const thread = await this.parts.custody.acquire();
      if (!thread) throw new Error('Another window has just taken this conversation.');
      await work(thread);
    });
  }

  private async activate(thread: LiveThread, draft?: GoalDraft): Promise<void> {
    const { recorder, allowsTurns } = this.parts;
    if (!allowsTurns()) throw new Error(WORKTREE_NOT_READY);
    const settings = this.driver.turnSettings();
    if (settings.plan) throw new Error('Codex does not work on a goal in plan mode. Leave plan mode first.');
    if (!thread.isBusy) await recorder.beforeTurn();
    try {
      await thread.configure(settings);
      await thread.goal.set('active', draft);
      this.show(await thread.goal.read());
    } catch (error) {
      recorder.abandon();
      throw error;
    }
  }

  private receive(event: ThreadEvent): void {
    if (event.type === 'goal') {
      const isHalted = event.goal?.status === 'blocked' || event.goal?.status === 'usageLimited';
      if (isHalted && this.goal?.status === 'active') this.haltedIn = this.parts.transcript.lastTurn?.id;
      this.show(event.goal);
    } else if (event.type === 'turnEnded') {
      if (event.outcome.status !== 'failed') this.haltedIn = undefined;
      if (event.outcome.status === 'completed') this.letMessageIn();
    } else if (event.type === 'turnStarted' && this.haltedIn) {
      this.driver.inBackground(this.driver.inTurn(() => this.goOnAfterFailure()));
    } else if (event.type === 'closed') {
      this.show(this.goal && withoutHolder(this.goal));
    }
  }

  /** A goal leaves no gap between its turns, so the next queued message joins the one that follows. */
  private letMessageIn(): void {
    const { outbox } = this.parts;
    if (this.goal?.status !== 'active') return;
    const next = outbox.pending().find(({ state }) => state === 'queued' || state === 'editing');
    const needsOwnTurn = next?.turn?.access !== undefined || next?.turn?.outputSchema !== undefined;
    if (next?.state === 'queued' && !needsOwnTurn && outbox.expedite(next.id)) this.driver.deliver();
  }

  /** Nobody asked for the halt, so a retry or a new message takes the goal along. */
  private async goOnAfterFailure(): Promise<void> {
    const { thread } = this.parts.custody;
    if (!this.haltedIn || !thread) return;
    const halted = this.parts.transcript.turn(this.haltedIn);
    // If the retry has failed already, activating the goal would skip the next countdown.
    if (!thread.isBusy && this.parts.transcript.lastTurn?.status === 'failed') return;
    this.haltedIn = undefined;
    if (halted?.status === 'failed' && !this.driver.turnSettings().plan) await this.activate(thread);
  }

  private refresh(): void {
    this.driver.inBackground(this.driver.inTurn(() => this.read()));
  }

  private async read(): Promise<void> {
    const { stored, custody } = this.parts;
    const { threadId } = stored.read();
    if (custody.thread) return this.show(await custody.thread.goal.read().catch(() => this.goal));
    // A banner says why Codex cannot be asked.
    const goal = threadId ? await this.history.goal(threadId).catch(() => this.goal) : undefined;
    this.show(goal && (custody.other ? goal : withoutHolder(goal)));
  }

  private show(goal: Goal | undefined): void {
    this.parts.presenter.show({ goal });
  }
}

/** Nothing works on the goal of a thread that is not loaded, and loading it will pause the goal. */
function withoutHolder(goal: Goal): Goal {
  return goal.status === 'active' ? { ...goal, status: 'paused' } : goal;
}
