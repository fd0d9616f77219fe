import { rmdir } from 'node:fs/promises';
import { join } from 'node:path';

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

  async removeIfEmpty(name: string): Promise<void> {
    await rmdir(this.folder(name)).catch(() => undefined);
  }
}
