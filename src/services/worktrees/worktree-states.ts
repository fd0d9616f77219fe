import { Emitter } from '../platform/events';
import type { Worktree, WorktreeStore } from './worktree-store';

/** Reads and changes the stored state of worktrees, and reports each change. */
export class WorktreeStates {
  readonly changed = new Emitter<'here' | 'elsewhere'>();

  constructor(readonly store: WorktreeStore) {}

  current({ path }: Worktree): Worktree {
    const worktree = this.store.containing(path);
    if (!worktree) throw new Error(`${path} is not a worktree of Wheelhouse.`);
    return worktree;
  }

  update(worktree: Worktree, changes: Partial<Worktree>): Worktree {
    this.store.update(worktree.name, changes);
    this.changed.fire('here');
    return this.current(worktree);
  }
}
