import { canWin, isOpenGroup, isResultTaken, type AttemptGroup } from '../../../shared/attempts';
import { messageOf } from '../../../shared/errors';
import { isOpenRun } from '../../../shared/status-label';
import type { Runs } from '../../gate';
import type { Log } from '../../platform/log';
import { SerialQueue } from '../../platform/serial-queue';
import type { Worktrees } from '../../worktrees';
import type { GroupQueries } from './group-queries';
import type { GroupStore } from './group-store';

/** Abandons the attempts that are left once a result is taken or the group is abandoned, so that their worktrees expire. */
export class GroupCloser {
  private readonly queue = new SerialQueue();

  constructor(
    private readonly store: GroupStore,
    private readonly queries: GroupQueries,
    private readonly runs: Runs,
    private readonly worktrees: Worktrees,
    private readonly log: Log,
  ) {}

  /** Safe to repeat, in any process. A group that is being driven is left to its driver. What fails is tried next time. */
  closeIfDone(groupId: string): Promise<void> {
    return this.queue
      .run(async () => {
        if (!this.store.isOpen(groupId)) return;
        const group = await this.queries.require(groupId);
        if (group.ownerLabel !== undefined || (isOpenGroup(group) && !hasNothingLeft(group))) return;
        await this.abandonRest(group);
        this.store.close(groupId);
      })
      .catch((error: unknown) => this.log.warn(`Could not abandon the other attempts: ${messageOf(error)}`));
  }

  private async abandonRest({ id, status, attempts }: AttemptGroup): Promise<void> {
    const reason = status === 'taken' ? 'Another attempt’s result was taken.' : undefined;
    for (const attempt of attempts) {
      const { run } = attempt;
      if (!run || isResultTaken(run) || !(isOpenRun(run) || canWin(attempt))) continue;
      // A person has gone on in that worktree, so it is theirs.
      if (!(await this.queries.laterRun(run))) await this.runs.abandon(run.id, reason);
    }
    for (const { folder, runId } of this.store.require(id).attempts) {
      const worktree = folder === undefined || runId ? undefined : this.worktrees.containing(folder);
      if (worktree && worktree.state !== 'gone') await this.worktrees.markDone(worktree, 'abandoned');
    }
  }
}

/** Such as when no attempt found anything to change. */
export function hasNothingLeft({ status, attempts }: AttemptGroup): boolean {
  return (
    status === 'noWinner' && attempts.every(({ run }) => run && (!isOpenRun(run) || run.worktree?.isRemoved))
  );
}
