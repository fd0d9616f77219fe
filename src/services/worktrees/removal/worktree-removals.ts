import { existsSync } from 'node:fs';
import type { Review } from '../../review';
import type { WorktreeDependencies } from '../dependencies/worktree-dependencies';
import type { WorktreeActivity } from '../worktree-activity';
import type { WorktreeLocks } from '../worktree-locks';
import type { WorktreeStates } from '../worktree-states';
import type { Worktree, WorktreeRemoval } from '../worktree-store';
import type { WorktreeRemover } from './worktree-remover';

export interface RestoredWorktree {
  readonly worktree: Worktree;
  /** The worktree's former branch, if HEAD is now detached because that branch has moved, is gone or is in use. */
  readonly leftBranch?: string;
}

export interface RemovalPlan extends Pick<WorktreeRemoval, 'automatic'> {
  /** What is kept: a backup, nothing, or only the fact that its base commit had all of it. */
  readonly keep: 'backup' | 'nothing' | 'base';
}

/** Takes worktrees through their removal and restore, under their lock and in steps that survive a kill. */
export class WorktreeRemovals {
  constructor(
    private readonly states: WorktreeStates,
    private readonly locks: WorktreeLocks,
    private readonly activity: WorktreeActivity,
    private readonly remover: WorktreeRemover,
    private readonly dependencies: WorktreeDependencies,
    private readonly unreviewed: Review['unreviewed'],
  ) {}

  isRestorable(worktree: Worktree): boolean {
    return this.hasBackup(worktree) || (worktree.state === 'gone' && !!worktree.wasUnchanged);
  }

  hasBackup(worktree: Worktree): boolean {
    return this.remover.backups.isRestorable(worktree);
  }

  /** `decide` runs under the lock, and keeps the worktree by giving no plan. Resolves with whether it is gone. */
  remove(
    worktree: Worktree,
    decide: (current: Worktree) => Promise<RemovalPlan | undefined>,
  ): Promise<boolean> {
    return this.locks.runExclusive(worktree.name, async () => {
      const current = this.states.current(worktree);
      if (current.state === 'gone') return true;
      await this.activity.assertIdle(current);
      const plan = await decide(current);
      if (!plan) return false;
      const { keep, automatic } = plan;
      const removal = { ...(await this.remover.prepare(current, keep === 'backup')), automatic };
      // No turn starts once the state is `gone`, so the second check for a running turn is final.
      this.states.store.update(current.name, { state: 'gone', removal, wasUnchanged: keep === 'base' });
      try {
        await this.activity.assertIdle(current);
        await this.remover.moveToBackup(current);
      } catch (error) {
        this.states.update(current, { state: current.state, removal: undefined, wasUnchanged: undefined });
        throw error;
      }
      await this.unreviewed.refresh(current.path);
      if (keep !== 'backup') await this.remover.purge(current);
      this.states.changed.fire('here');
      return true;
    });
  }

  /** One that was removed unchanged comes back without files, like a new one. */
  restore(worktree: Worktree): Promise<RestoredWorktree> {
    return this.locks.runExclusive(worktree.name, async () => {
      const current = this.states.current(worktree);
      if (current.state !== 'gone') return { worktree: current };
      // Its time starts again, or the next sweep would remove it.
      this.states.store.update(current.name, { done: undefined, keptAt: Date.now() });
      if (current.wasUnchanged) {
        // A kill may have cut its removal short.
        await this.remover.purge(current);
        await this.remover.recreate(current);
        const changes = { filled: false, applied: undefined, wasUnchanged: undefined };
        return { worktree: this.states.update(current, { ...changes, state: 'unfinished' }) };
      }
      const leftBranch = await this.remover.restore(current);
      try {
        if (current.dependencies) await this.dependencies.provide(current);
      } finally {
        await this.unreviewed.refresh(current.path);
        this.markPresent(current);
      }
      return { worktree: this.states.current(current), leftBranch };
    });
  }

  /** Deletes the backup of a removed worktree, unless it is being restored or has been. */
  async purge(worktree: Worktree): Promise<void> {
    if (await this.locks.isLocked(worktree.name)) return;
    await this.locks.runExclusive(worktree.name, async () => {
      const { state, removal } = this.states.current(worktree);
      if (state === 'gone' && removal?.at === worktree.removal?.at) await this.remover.purge(worktree);
    });
    this.states.changed.fire('here');
  }

  /** Repairs the state of worktrees whose window died during a setup, removal or restore. */
  async recover(): Promise<void> {
    const isInterrupted = ({ state, removal, path }: Worktree): boolean =>
      state === 'preparing' || (!!removal && existsSync(path));
    for (const worktree of this.states.store.onDisk().filter(isInterrupted)) {
      if (await this.locks.isLocked(worktree.name)) continue;
      const current = this.states.current(worktree);
      if (current.state === 'preparing')
        this.states.update(current, { state: 'unfinished', problem: 'The window closed during the setup.' });
      else if (isInterrupted(current) && !existsSync(this.remover.backups.files(current.name)))
        this.markPresent(current);
    }
  }

  private markPresent(worktree: Worktree): Worktree {
    const state = worktree.removal?.state ?? 'ready';
    return this.states.update(worktree, { state, removal: undefined, wasUnchanged: undefined });
  }
}
