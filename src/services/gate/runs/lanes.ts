import { messageOf } from '../../../shared/errors';
import { firstLine } from '../../../shared/format';
import type { RunTask } from '../../../shared/gate';
import type { Conversations } from '../../conversations/conversations';
import { createConversation } from './agent';
import { taskBrief } from './briefs';
import { hasConflict, keepConflictsOpen, recordConflict } from './conflicts';
import type { TaskCopies } from './task-copies';
import { withProgress, withTask, type Lane, type RunRecord } from './record';
import type { Shift } from './shift';
import { takeTurn } from './turns';

/** Runs the tasks of a group at once, each in a worktree and a conversation of its own, and merges them back. */
export class Lanes {
  constructor(
    private readonly conversations: Conversations,
    private readonly copies: TaskCopies,
  ) {}

  /** Continues the stored parallel tasks or, if there are none, creates a worktree for each of `tasks`. */
  async run(shift: Shift, tasks: readonly RunTask[]): Promise<void> {
    if (shift.record.progress.lanes.length === 0) await this.open(shift, tasks);
    const turns = shift.record.progress.lanes
      .filter(({ worked }) => !worked)
      .map((lane) => this.work(shift, lane));
    // Let every turn end before throwing, so that one task's failure does not abort the others.
    for (const result of await Promise.allSettled(turns))
      if (result.status === 'rejected') throw result.reason;
    const { lanes } = shift.record.progress;
    if (lanes.every(({ worked }) => worked)) for (const lane of lanes) await this.merge(shift, lane);
  }

  private async open(shift: Shift, tasks: readonly RunTask[]): Promise<void> {
    const { folder } = shift.record;
    if (!(await this.copies.arePossible(folder))) return void shift.update(inTurn);
    try {
      for (const { id: taskId } of tasks) {
        const worktree = await this.copies.create(folder);
        const lane = { taskId, path: worktree.path, worked: false };
        shift.update((record) => withProgress(record, { lanes: [...record.progress.lanes, lane] }));
        await this.copies.makeReady(worktree, folder, shift.signal);
      }
    } catch (error) {
      for (const lane of shift.record.progress.lanes) {
        await this.copies.discard(lane.path);
        shift.update((record) => withoutLane(record, lane));
      }
      shift.signal.throwIfAborted();
      shift.update((record) => withNotice(inTurn(record), messageOf(error)));
    }
  }

  private async work(shift: Shift, lane: Lane): Promise<void> {
    const { folder, tasks, progress } = shift.record;
    const task = tasks.find(({ id }) => id === lane.taskId);
    const worktree = this.copies.find(lane.path);
    if (!task || !worktree) return void shift.update((record) => lost(record, lane));
    await this.copies.makeReady(worktree, folder, shift.signal);
    const conversation =
      (task.conversationId && this.conversations.get(task.conversationId)) ||
      createConversation(this.conversations, worktree.folder, progress.settings);
    const errand = taskBrief(shift.record, task, shift.baseline.profile, true);
    shift.update((record) =>
      withTask(record, task.id, { status: 'running', conversationId: conversation.id }),
    );
    await takeTurn(shift, {
      conversation,
      errand,
      task,
      purpose: `task:${task.id}`,
      complete: (record) => withLane(record, { ...lane, worked: true }),
    });
  }

  /** Each step is safe to repeat after a kill. */
  private async merge(shift: Shift, lane: Lane): Promise<void> {
    const { taskId } = lane;
    const worktree = this.copies.find(lane.path);
    if (shift.record.tasks.some(({ id, status }) => id === taskId && status === 'running')) {
      if (!worktree) return void shift.update((record) => lost(record, lane));
      await this.copies.merge(worktree, shift.record, shift.baseline, (conflict) =>
        recordConflict(shift, { ...conflict, taskId }),
      );
      await keepConflictsOpen(shift);
      shift.update((record) =>
        withTask(record, taskId, { status: hasConflict(record, taskId) ? 'needs_rework' : 'done' }),
      );
    }
    if (worktree) await this.copies.remove(worktree, shift.record.folder);
    shift.update((record) => withoutLane(record, lane));
  }
}

function inTurn(record: RunRecord): RunRecord {
  return withProgress(record, { inTurn: true });
}

function withNotice(record: RunRecord, cause: string): RunRecord {
  const summary = `Parallel tasks run one at a time, since no worktree could be set up: ${firstLine(cause)}`;
  const id = `output-${record.outputs.length + 1}`;
  const notice = { id, summary, agent: 'wheelhouse', content: cause, createdAt: Date.now() };
  return { ...record, outputs: [...record.outputs, notice] };
}

function withLane(record: RunRecord, changed: Lane): RunRecord {
  const lanes = record.progress.lanes.map((lane) => (lane.taskId === changed.taskId ? changed : lane));
  return withProgress(record, { lanes });
}

function withoutLane(record: RunRecord, { taskId }: Lane): RunRecord {
  return withProgress(record, { lanes: record.progress.lanes.filter((lane) => lane.taskId !== taskId) });
}

/** Somebody removed the worktree, so its task begins again. */
function lost(record: RunRecord, lane: Lane): RunRecord {
  return withTask(withoutLane(record, lane), lane.taskId, { status: 'pending', conversationId: undefined });
}
