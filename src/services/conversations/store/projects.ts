import { basename, dirname, join, relative } from 'node:path';
import type { HistoryEntry } from '../../../shared/history';

export interface WorktreeLookup {
  containing(folder: string): { origin: string; folder: string; state: string } | undefined;
}

/** Tells a project's folder from the scratch folder that a conversation without a project gets, and from a worktree. */
export class Projects {
  constructor(
    private readonly scratchRoot: string,
    private readonly worktrees: WorktreeLookup,
  ) {}

  scratchFolder(conversationId: string): string {
    return join(this.scratchRoot, conversationId);
  }

  /** Returns nothing for a scratch folder. A worktree has its project's name. */
  nameOf(folder: string): string | undefined {
    if (dirname(folder) === this.scratchRoot) return undefined;
    return basename(this.worktreeOf(folder)?.origin ?? folder) || folder;
  }

  worktreeOf(folder: string): HistoryEntry['worktree'] {
    const worktree = this.worktrees.containing(folder);
    if (!worktree) return undefined;
    return {
      origin: join(worktree.origin, relative(worktree.folder, folder)),
      gone: worktree.state === 'gone',
    };
  }

  /** False in a worktree that is half made, or gone. */
  allowsTurns(folder: string): boolean {
    return (this.worktrees.containing(folder)?.state ?? 'ready') === 'ready';
  }
}
