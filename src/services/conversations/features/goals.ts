import {
  isOverBudget,
  validateObjective,
  type Goal,
  type GoalAction,
  type GoalDraft,
} from '../../../shared/goal';
import type { LiveThread, ThreadEvent, ThreadHistory } from '../../codex/protocol';
import type { CodexSetup } from '../../codex/setup';
import type { DriverParts, TurnController } from '../core/turn-controller';
import { ARCHIVED, CODEX_NOT_READY, WORKTREE_NOT_READY } from '../store/error-messages';
import { titleFromText } from '../store/message-text';

/** A conversation's goal. Codex keeps it and starts its turns; we show it, and decide when it may go on. */
export class Goals {
  /** The latest turn in which Codex halted the goal. If that turn failed, the failure was the reason. */
  private suspendedIn?: string;

  constructor(
    private readonly parts: DriverParts,
    private readonly controller: TurnController,
    private readonly history: ThreadHistory,
    private readonly setup: CodexSetup,
  ) {
    parts.ownership.onEvent((event) => this.receive(event));
    controller.onCaughtUp(() => parts.presenter.isWatched && !parts.ownership.thread && this.refresh());
    parts.ownership.onLoaded(() => this.refresh());
    parts.presenter.onChange(({ goal, settings }) => {
      // In plan mode Codex starts no turn for a goal, nor afterwards, and yet calls it active.
      if (goal?.status === 'active' && settings.plan)
        controller.inBackground(controller.runExclusive(async () => parts.ownership.thread?.goal.pause()));
    });
    controller.onStop(() => (this.suspendedIn = undefined));
  }

  private get goal(): Goal | undefined {
    return this.parts.presenter.state.goal;
  }

  /** Starts a new goal, or edits the unfinished one, which stays paused if it was. */
  async set({ objective, tokenBudget }: GoalDraft): Promise<void> {
    const problem = validateObjective(objective);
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
      const resumes = isNew || wasActive || current.status === 'budgetLimited';
      if (hasBudget && resumes) await this.activate(thread, draft);
      else this.show(await thread.goal.set(undefined, draft));
      if (stored.read().title === '') stored.update({ title: titleFromText(objective) });
    });
  }

  /** Pausing or removing lets the running turn finish. */
  async perform(action: GoalAction): Promise<void> {
    this.suspendedIn = undefined;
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
    await this.controller.takeOverAndRun(async () => {
      const thread = await this.parts.ownership.acquire();
      if (!thread) throw new Error('Another window has just taken this conversation.');
      await work(thread);
    });
  }

  private async activate(thread: LiveThread, draft?: GoalDraft): Promise<void> {
    const { recorder, allowsTurns } = this.parts;
    if (!allowsTurns()) throw new Error(WORKTREE_NOT_READY);
    const settings = this.controller.turnSettings();
    if (settings.plan) throw new Error('Codex does not work on a goal in plan mode. Leave plan mode first.');
    if (!thread.isBusy) await recorder.beforeTurn();
    try {
      await thread.configure(settings);
      await thread.goal.set('active', draft);
      this.show(await thread.goal.read());
    } catch (error) {
      recorder.cancelTurn();
      throw error;
    }
  }

  private receive(event: ThreadEvent): void {
    if (event.type === 'goal') {
      const isSuspended = event.goal?.status === 'blocked' || event.goal?.status === 'usageLimited';
      if (isSuspended && this.goal?.status === 'active')
        this.suspendedIn = this.parts.transcript.lastTurn?.id;
      this.show(event.goal);
    } else if (event.type === 'turnEnded') {
      if (event.outcome.status !== 'failed') this.suspendedIn = undefined;
      if (event.outcome.status === 'completed') this.steerWithNextMessage();
    } else if (event.type === 'turnStarted' && this.suspendedIn) {
      this.controller.inBackground(this.controller.runExclusive(() => this.resumeAfterFailure()));
    } else if (event.type === 'closed') {
      this.show(this.goal && withoutOwner(this.goal));
    }
  }

  /** A goal leaves no gap between its turns, so the next queued message joins the one that follows. */
  private steerWithNextMessage(): void {
    const { outbox } = this.parts;
    if (this.goal?.status !== 'active') return;
    const next = outbox.pending().find(({ state }) => state === 'queued' || state === 'editing');
    const needsOwnTurn = next?.turn?.access !== undefined || next?.turn?.outputSchema !== undefined;
    if (next?.state === 'queued' && !needsOwnTurn && outbox.expedite(next.id)) this.controller.deliver();
  }

  /** Nobody asked for the halt, so a retry or a new message takes the goal along. */
  private async resumeAfterFailure(): Promise<void> {
    const { thread } = this.parts.ownership;
    if (!this.suspendedIn || !thread) return;
    const suspended = this.parts.transcript.turn(this.suspendedIn);
    // If the retry has failed already, activating the goal would skip the next countdown.
    if (!thread.isBusy && this.parts.transcript.lastTurn?.status === 'failed') return;
    this.suspendedIn = undefined;
    if (suspended?.status === 'failed' && !this.controller.turnSettings().plan) await this.activate(thread);
  }

  private refresh(): void {
    this.controller.inBackground(this.controller.runExclusive(() => this.read()));
  }

  private async read(): Promise<void> {
    const { stored, ownership } = this.parts;
    const { threadId } = stored.read();
    if (ownership.thread) return this.show(await ownership.thread.goal.read().catch(() => this.goal));
    // A banner says why Codex cannot be asked.
    const goal = threadId ? await this.history.goal(threadId).catch(() => this.goal) : undefined;
    this.show(goal && (ownership.otherOwner ? goal : withoutOwner(goal)));
  }

  private show(goal: Goal | undefined): void {
    this.parts.presenter.show({ goal });
  }
}

/** Nothing works on the goal of a thread that is not loaded, and loading it will pause the goal. */
function withoutOwner(goal: Goal): Goal {
  return goal.status === 'active' ? { ...goal, status: 'paused' } : goal;
}
