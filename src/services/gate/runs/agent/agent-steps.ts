import { firstLine } from '../../../../shared/format';
import type { RunTask } from '../../../../shared/runs';
import type { Conversation, Conversations } from '../../../conversations';
import { openFailures, setProgress, withEvent, withTask, type RunRecord } from '../state/run-record';
import type { RunSession } from '../state/run-session';
import { RunStoppedError } from '../state/stop-reasons';
import { asPending, hasNewPrompt, isReworkDue, nextTasks } from '../state/task-order';
import type { ParallelTasks } from './parallel-tasks';
import { PLANNING_TURN, readPlan, summarizePlan } from './planning';
import { planPrompt, reworkPrompt, taskPrompt } from './prompts';
import { runAgentTurn } from './run-agent-turn';
import { newRunConversation } from './supervise-turn';
import { resolveEditedConflicts } from './task-conflicts';

const MAX_REASON_CHARS = 1000;

/** The steps of a run that the agent does: planning, tasks and rework. */
export class AgentSteps {
  constructor(
    private readonly conversations: Conversations,
    private readonly parallelTasks: ParallelTasks,
  ) {}

  /** Runs the agent's next step or, if there is none, advances the run to verification. */
  async step(session: RunSession): Promise<void> {
    const { record } = session;
    const { lanes: parallel, planOnly, inTurn: isSequential } = record.progress;
    if (record.tasks.length === 0) return this.plan(session);
    if (record.status === 'PLANNING' && !planOnly)
      return void session.update((now) => withEvent(now, 'planned'));
    if (planOnly) {
      session.update((now) => setProgress(now, { planOnly: false }));
      throw new RunStoppedError('planned', 'The plan is ready. Edit it if you wish, then resume the run.');
    }
    const next = nextTasks(record.tasks);
    if (parallel.length > 0) return this.parallelTasks.run(session, next);
    if (isReworkDue(record)) return this.rework(session);
    if (next.length > 1 && !isSequential) return this.parallelTasks.run(session, next);
    if (next[0]) return this.implement(session, next[0]);
    if (hasNewPrompt(record)) return this.rework(session);
    session.update((now) => withEvent(now, 'workDone'));
  }

  private plan(session: RunSession): Promise<void> {
    return runAgentTurn(session, {
      purpose: 'plan',
      conversation: this.conversationFor(session),
      message: { ...planPrompt(session.record, session.baseline.profile), ...PLANNING_TURN },
      summarize: summarizePlan,
      complete: (record, reply) => ({ ...record, tasks: asPending(readPlan(reply)) }),
    });
  }

  private implement(session: RunSession, task: RunTask): Promise<void> {
    const message = taskPrompt(session.record, task, session.baseline.profile, false);
    session.update((record) => withTask(record, task.id, { status: 'running' }));
    return runAgentTurn(session, {
      message,
      task,
      purpose: `task:${task.id}`,
      conversation: this.conversationFor(session),
      complete: (record) => withTask(record, task.id, { status: 'done' }),
    });
  }

  private async rework(session: RunSession): Promise<void> {
    await runAgentTurn(session, {
      purpose: 'rework',
      conversation: this.conversationFor(session),
      message: reworkPrompt(session.record, session.baseline.profile),
      complete: (record, reply) => setProgress(withAgentReason(record, reply), { rework: 'done' }),
    });
    await resolveEditedConflicts(session);
  }

  /** A run that is resumed on another Codex home gets a new conversation. */
  private conversationFor(session: RunSession): Conversation {
    const { conversationId, folder, progress } = session.record;
    const known = conversationId && this.conversations.get(conversationId);
    if (known) return known;
    const conversation = newRunConversation(this.conversations, folder, progress.settings);
    session.update((record) => ({ ...record, conversationId: conversation.id }));
    return conversation;
  }
}

/** Keeps the agent's answer to what may go on to hold the run, so that a person can weigh it. */
function withAgentReason(record: RunRecord, reply: string): RunRecord {
  const kinds = openFailures(record).map(({ kind }) => kind);
  const answersHold =
    kinds.includes('evidence') ||
    kinds.includes('rejected') ||
    (kinds.includes('review') && !record.agentReason);
  return answersHold
    ? { ...record, agentReason: firstLine(reply.replace(/\s+/g, ' '), MAX_REASON_CHARS) }
    : record;
}
