import { messageOf } from '../../../shared/errors';
import type { Git } from '../../platform/git/git';
import { headCommit } from '../../platform/git/repository';
import type { Log } from '../../platform/log';
import { SerialQueue } from '../../platform/serial-queue';
import type { ApplyLog } from '../apply/apply-log';
import type { SpareCopies } from '../dependencies/spare-copies';
import type { WorktreeActivity } from '../worktree-activity';
import type { WorktreeLocks } from '../worktree-locks';
import type { WorktreeStates } from '../worktree-states';
import type { DoneReason, Worktree } from '../worktree-store';
import { dueBackups, dueWorktrees, IDLE_MS } from './expiry-rules';
import type { WorktreeContents } from './worktree-contents';
import type { RemovalPlan, WorktreeRemovals } from './worktree-removals';

interface ExpiryParts {
  readonly git: Git;
  readonly log: Log;
  readonly states: WorktreeStates;
  readonly locks: WorktreeLocks;
  readonly activity: WorktreeActivity;
  readonly contents: WorktreeContents;
  readonly removals: WorktreeRemovals;
  readonly applyLog: ApplyLog;
  readonly spares: SpareCopies;
  /** A worktree that is open in this window is in use. */
  readonly openFolders?: () => readonly string[];
}

/** Removes the worktrees that have no change or whose work is done, and deletes old backups. */
export class WorktreeExpiry {
  private readonly queue = new SerialQueue();
  private readonly sweepOnce = this.queue.coalesce(() => this.sweepAt(Date.now()));
  private isDisposed = false;

  constructor(private readonly parts: ExpiryParts) {}

  async markDone(worktree: Worktree, reason: DoneReason): Promise<void> {
    const { states, contents } = this.parts;
    await this.logFailure(worktree, async () => {
      const current = states.current(worktree);
      if (current.state === 'gone') return;
      states.update(current, { done: { reason, at: Date.now(), stamp: await contents.stamp(current) } });
    });
    this.sweepSoon();
  }

  async removeIfUnchanged(worktree: Worktree): Promise<boolean> {
    const isGone = await this.removeIfIdle(worktree, (current) => this.planIfUnchanged(current));
    this.sweepSoon();
    return isGone;
  }

  sweep(now: number): Promise<void> {
    return this.queue.run(() => this.sweepAt(now));
  }

  sweepSoon(): void {
    this.sweepOnce().catch((error: unknown) =>
      this.parts.log.warn(`Worktree cleanup failed: ${messageOf(error)}`),
    );
  }

  /** A sweep ends after the worktree that it is at. */
  dispose(): Promise<void> {
    this.isDisposed = true;
    return this.queue.run(() => Promise.resolve());
  }

  private async sweepAt(now: number): Promise<void> {
    if (this.isDisposed) return;
    const { states, removals, applyLog, spares } = this.parts;
    const { store } = states;
    await applyLog.deleteExpired(now);
    for (const open of this.parts.openFolders?.() ?? []) {
      const worktree = store.containing(open);
      if (worktree) store.update(worktree.name, { keptAt: now });
    }
    for (const worktree of dueWorktrees(store.onDisk(), now, (each) => store.lastUsed(each)))
      if (!this.isDisposed) await this.logFailure(worktree, () => this.expire(worktree, now));
    for (const worktree of dueBackups(store.onDisk(), now))
      if (!this.isDisposed) await this.logFailure(worktree, () => removals.purge(worktree));
    await spares.deleteOlderThan(now - IDLE_MS);
  }

  private async removeIfIdle(
    worktree: Worktree,
    decide: (current: Worktree) => Promise<RemovalPlan | undefined>,
  ): Promise<boolean> {
    const { locks, activity, removals } = this.parts;
    const isGone = await this.logFailure(worktree, async () => {
      if ((await locks.isLocked(worktree.name)) || (await activity.isBusy(worktree))) return false;
      return removals.remove(worktree, decide);
    });
    return isGone ?? false;
  }

  private async expire(worktree: Worktree, now: number): Promise<void> {
    const { states, activity } = this.parts;
    // Another process may take it into use at any moment.
    const isAsRead = (current: Worktree, keptAt?: number): boolean =>
      current.keptAt === keptAt && current.done?.at === worktree.done?.at;
    if ((await activity.isBusy(worktree)) || !isAsRead(states.current(worktree), worktree.keptAt)) return;
    // First, so that one that stays, or that Git cannot read or remove, is not read again by every sweep.
    states.store.update(worktree.name, { keptAt: now });
    // At first without the lock, which would refuse a person who has just come back to apply it.
    if (!(await this.planIfDue(worktree))) return;
    await this.removeIfIdle(worktree, async (current) =>
      isAsRead(current, now) ? this.planIfDue(current) : undefined,
    );
  }

  private async planIfDue(worktree: Worktree): Promise<RemovalPlan | undefined> {
    const { states, activity, contents } = this.parts;
    const { done, applied, repository } = worktree;
    if (done && done.stamp !== (await contents.stamp(worktree)))
      return void states.update(worktree, { done: undefined });
    if (!done && activity.hasOpenRun(worktree)) return undefined;
    const plan = await this.planIfUnchanged(worktree);
    if (plan) return plan;
    const isDone = done ?? (applied && (await contents.unapplied(worktree, repository)).length === 0);
    return isDone ? { keep: 'backup', automatic: done?.reason ?? 'applied' } : undefined;
  }

  private async planIfUnchanged(worktree: Worktree): Promise<RemovalPlan | undefined> {
    const { git, contents } = this.parts;
    if (await contents.hasChanges(worktree)) return undefined;
    const { files, commits, ignored, branch } = await contents.previewRemoval(worktree);
    if (files.length + commits.length > 0) return undefined;
    const isAtBase = !branch && (await headCommit(git, worktree.path)) === worktree.base;
    return { keep: isAtBase && ignored.length === 0 ? 'base' : 'backup', automatic: 'unchanged' };
  }

  /** Cleaning up must not fail the work that it follows. */
  private logFailure<T>({ name }: Worktree, work: () => Promise<T>): Promise<T | undefined> {
    return work().catch((error: unknown) => {
      this.parts.log.warn(`The worktree ${name} was not cleaned up: ${messageOf(error)}`);
      return undefined;
    });
  }
}
