import { existsSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { join, relative } from 'node:path';
import type { Worktree } from './worktree-store';

export const KEPT_DAYS = 30;

export function isExpired(at: number, now: number): boolean {
  return now - at > KEPT_DAYS * 24 * 3_600_000;
}

/** The paths of worktree backups. They are not in the snapshot store, whose size is limited. */
export class WorktreeBackups {
  constructor(readonly root: string) {}

  folder(name: string): string {
    return join(this.root, name);
  }

  files(name: string): string {
    return join(this.root, name, 'files');
  }

  /** A removed worktree's Git folder, with its index, its reflog and the repositories of its submodules. */
  git(name: string): string {
    return join(this.root, name, 'git');
  }

  /** What an apply, its undo or its redo wrote and replaced. */
  writeDir(name: string, id: string): string {
    return join(this.root, name, id);
  }

  merges(name: string): string {
    return join(this.root, name, 'merges');
  }

  isRestorable({ name, state, removal }: Worktree): boolean {
    return (
      state === 'gone' && !!removal && !isExpired(removal.at, Date.now()) && existsSync(this.files(name))
    );
  }

  /** Where a folder of a removed worktree lies while the worktree can be restored. */
  locate(worktree: Worktree | undefined, folder: string): string | undefined {
    if (!worktree || !this.isRestorable(worktree)) return undefined;
    return join(this.files(worktree.name), relative(worktree.path, folder));
  }

  async removeIfEmpty(name: string): Promise<void> {
    await rmdir(this.folder(name)).catch(() => undefined);
  }
}
