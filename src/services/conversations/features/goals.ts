import { nextToSend, type ConversationState } from '../../../shared/conversation';
import {
  isOverBudget,
  validateObjective,
  type Goal,
  type GoalAction,
  type GoalDraft,
} from '../../../shared/goal';
import type { LiveThread, ThreadEvent, ThreadHistory } from '../../codex/protocol';
import type { ConversationFeature } from '../core/feature';
import type { MessageQueue } from '../core/message-queue';
import type { ConversationStateModel } from '../core/state-model';
import type { ThreadLock } from '../core/thread-lock';
import type { ThreadOwnership } from '../core/thread-ownership';
import type { TurnController } from '../core/turn-controller';
import type { TurnStarter } from '../core/turn-starter';
import { ARCHIVED } from '../store/error-messages';
import { titleFromText } from '../store/message-text';
import type { StoredConversation } from '../store/stored-conversation';
import type { TranscriptModel } from '../transcript/transcript-model';

/** A conversation's goal. Codex keeps it and starts its turns; we show it, and decide when it may go on. */
export class Goals implements ConversationFeature {
  /** The latest turn in which Codex suspended the goal. If that turn failed, the failure was the reason. */
  private suspendedIn?: string;
  /** By Codex's last event. The goal that is shown may be ahead, since a read can overtake the next event. */
  private wasReportedActive = false;

  constructor(
    private readonly stored: StoredConversation,
    private readonly state: ConversationStateModel,
    private readonly queue: MessageQueue,
    private readonly ownership: ThreadOwnership,
    private readonly lock: ThreadLock,
    private readonly controller: TurnController,
    private readonly starter: TurnStarter,
    private readonly transcript: TranscriptModel,
    private readonly history: ThreadHistory,
  ) {}

  private get goal(): Goal | undefined {
    return this.state.current.goal;
  }

  /** Starts a new goal, or edits the unfinished one, which stays paused if it was. */
  async set({ objective, tokenBudget }: GoalDraft): Promise<void> {
    const problem = validateObjective(objective);
    if (problem) throw new Error(problem);
    const draft = { objective: objective.trim(), tokenBudget };
    // Taking the conversation from another window pauses its goal.
    const wasActive = this.goal?.status === 'active';
    await this.withThread(async (thread) => {
      const { stored } = this;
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

  onThreadLoaded(): void {
    this.lock.runInBackground(() => this.read());
  }

  onCaughtUp(): void {
    if (this.state.isWatched && !this.ownership.thread) this.lock.runInBackground(() => this.read());
  }

  onStateChange({ goal, settings, retry }: ConversationState): void {
    // An earlier process may have begun the wait, and the user may end the goal during it.
    if (retry?.waitsForQuota && goal?.status !== 'blocked')
      this.suspendedIn = goal?.status === 'usageLimited' ? this.transcript.lastTurn?.id : undefined;
    // In plan mode Codex starts no turn for a goal, nor afterwards, and yet calls it active.
    if (goal?.status === 'active' && settings.plan)
      this.lock.runInBackground(async () => this.ownership.thread?.goal.pause());
  }

  onStop(): void {
    this.suspendedIn = undefined;
  }

  onThreadEvent(event: ThreadEvent): void {
    if (event.type === 'goal') {
      const isSuspended = event.goal?.status === 'blocked' || event.goal?.status === 'usageLimited';
      if (isSuspended && this.wasReportedActive) this.suspendedIn = this.transcript.lastTurn?.id;
      this.wasReportedActive = event.goal?.status === 'active';
      this.show(event.goal);
    } else if (event.type === 'turnEnded') {
      if (event.outcome.status !== 'failed') this.suspendedIn = undefined;
      if (event.outcome.status === 'completed') this.steerWithNextMessage();
    } else if (event.type === 'turnStarted' && this.suspendedIn) {
      this.lock.runInBackground(() => this.resumeAfterFailure());
    } else if (event.type === 'closed') {
      this.wasReportedActive = false;
      this.show(this.goal && withoutOwner(this.goal));
    }
  }

  private async withThread(work: (thread: LiveThread) => Promise<void>): Promise<void> {
    if (this.stored.read().archived) throw new Error(ARCHIVED);
    await this.controller.requireCodex();
    await this.controller.takeOverAndRun(async () => {
      const thread = await this.ownership.acquire();
      if (!thread) throw new Error('Another window has just taken this conversation.');
      await work(thread);
    });
  }

  private activate(thread: LiveThread, draft?: GoalDraft): Promise<void> {
    return this.starter.allowGoalTurns(thread, async () => {
      await thread.goal.set('active', draft);
      this.show(await thread.goal.read());
    });
  }

  /** A goal leaves no gap between its turns, so the next queued message joins the one that follows. */
  private steerWithNextMessage(): void {
    if (this.goal?.status !== 'active') return;
    const next = nextToSend(this.queue.entries.pending());
    const needsOwnTurn = next?.turn?.access !== undefined || next?.turn?.outputSchema !== undefined;
    if (next && !needsOwnTurn) this.queue.sendNow(next.id);
  }

  /** The user did not suspend the goal, so a retry or a new message resumes it. */
  private async resumeAfterFailure(): Promise<void> {
    const { thread } = this.ownership;
    if (!this.suspendedIn || !thread) return;
    const suspended = this.transcript.turn(this.suspendedIn);
    // If the retry has failed already, activating the goal would skip the next countdown.
    if (!thread.isBusy && this.transcript.lastTurn?.status === 'failed') return;
    this.suspendedIn = undefined;
    if (suspended?.status === 'failed' && !this.stored.read().settings.plan) await this.activate(thread);
  }

  private async read(): Promise<void> {
    const { stored, ownership } = this;
    const { threadId } = stored.read();
    if (ownership.thread) return this.show(await ownership.thread.goal.read().catch(() => this.goal));
    // A banner says why Codex cannot be asked.
    const goal = threadId ? await this.history.goal(threadId).catch(() => this.goal) : undefined;
    this.show(goal && (ownership.otherOwner ? goal : withoutOwner(goal)));
  }

  private show(goal: Goal | undefined): void {
    this.state.setLocal({ goal });
  }
}

/** Nothing works on the goal of a thread that is not loaded, and loading it will pause the goal. */
function withoutOwner(goal: Goal): Goal {
  return goal.status === 'active' ? { ...goal, status: 'paused' } : goal;
}
