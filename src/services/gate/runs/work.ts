import type { RunTask } from '../../../shared/gate';
import type { Conversation } from '../../conversations/conversation';
import type { Conversations } from '../../conversations/conversations';
import { createConversation } from './agent';
import { planBrief, reworkBrief, taskBrief } from './briefs';
import { settleConflicts } from './conflicts';
import { Halted } from './halts';
import type { Lanes } from './lanes';
import { PLANNING_TURN, readPlan } from './planning';
import { advance, withProgress, withTask } from './record';
import { asPending, hasNewWording, isReworkDue, nextTasks } from './schedule';
import type { Shift } from './shift';
import { takeTurn } from './turns';

/** The steps of a run that the agent does: planning, tasks and rework. */
export class Work {
  constructor(
    private readonly conversations: Conversations,
    private readonly lanes: Lanes,
  ) {}

  /** Runs the agent's next step or, if there is none, advances the run to verification. */
  async step(shift: Shift): Promise<void> {
    const { record } = shift;
    const { lanes, planOnly, inTurn } = record.progress;
    if (record.tasks.length === 0) return this.plan(shift);
    if (record.status === 'PLANNING' && !planOnly) return void shift.update((now) => advance(now, 'planned'));
    if (planOnly) {
      shift.update((now) => withProgress(now, { planOnly: false }));
      throw new Halted('planned', 'The plan is ready. Edit it if you wish, then resume the run.');
    }
    const next = nextTasks(record.tasks);
    if (lanes.length > 0) return this.lanes.run(shift, next);
    if (isReworkDue(record)) return this.rework(shift);
    if (next.length > 1 && !inTurn) return this.lanes.run(shift, next);
    if (next[0]) return this.implement(shift, next[0]);
    if (hasNewWording(record)) return this.rework(shift);
    shift.update((now) => advance(now, 'workDone'));
  }

  private plan(shift: Shift): Promise<void> {
    return takeTurn(shift, {
      purpose: 'plan',
      conversation: this.conversationOf(shift),
      errand: { ...planBrief(shift.record, shift.baseline.profile), ...PLANNING_TURN },
      complete: (record, reply) => ({ ...record, tasks: asPending(readPlan(reply)) }),
    });
  }

  private implement(shift: Shift, task: RunTask): Promise<void> {
    const errand = taskBrief(shift.record, task, shift.baseline.profile, false);
    shift.update((record) => withTask(record, task.id, { status: 'running' }));
    return takeTurn(shift, {
      errand,
      task,
      purpose: `task:${task.id}`,
      conversation: this.conversationOf(shift),
      complete: (record) => withTask(record, task.id, { status: 'done' }),
    });
  }

  private async rework(shift: Shift): Promise<void> {
    await takeTurn(shift, {
      purpose: 'rework',
      conversation: this.conversationOf(shift),
      errand: reworkBrief(shift.record, shift.baseline.profile),
      complete: (record) => withProgress(record, { rework: 'done' }),
    });
    await settleConflicts(shift);
  }

  /** A run that is resumed on another Codex home gets a new conversation. */
  private conversationOf(shift: Shift): Conversation {
    const { conversationId, folder, progress } = shift.record;
    const known = conversationId && this.conversations.get(conversationId);
    if (known) return known;
    const conversation = createConversation(this.conversations, folder, progress.settings);
    shift.update((record) => ({ ...record, conversationId: conversation.id }));
    return conversation;
  }
}
