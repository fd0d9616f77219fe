import { basename, dirname, join } from 'node:path';
import type { Disposable } from '../events';
import { tryWatchFolder } from '../files/watch-folder';
import { SerialQueue } from '../serial-queue';
import type { Git } from './git';
import { describeHead, findRepository } from './repository';

export interface HeadState {
  readonly head?: string;
  readonly linked: boolean;
}

/** Reports a folder's branch at once, and again whenever it may have changed. It does not poll. */
export class HeadWatcher {
  private watchers: Disposable[] = [];
  private disposed = false;

  /** Never rejects. */
  readonly refresh = new SerialQueue().coalesce(() => this.read());

  constructor(
    private readonly git: Git,
    private readonly folder: string,
    private readonly onChange: (head: HeadState | undefined) => void,
  ) {
    void this.refresh();
  }

  dispose(): void {
    this.disposed = true;
    this.stopWatching();
  }

  private async read(): Promise<void> {
    const repository = await findRepository(this.git, this.folder);
    if (this.disposed) return;
    this.stopWatching();
    if (repository) {
      // Watch the folder and not the file, because Git replaces HEAD by a rename.
      this.watch(repository.gitFolder, 'HEAD');
      this.watch(join(repository.gitFolder, 'reftable'), 'tables.list');
      // Deleting a linked worktree does not touch its Git folder, so watch the worktree's own folder too.
      if (repository.linked) this.watch(dirname(repository.root), basename(repository.root));
    } else {
      // Watch for a `git init`, which fills `.git` step by step.
      this.watch(this.folder, '.git');
      this.watch(join(this.folder, '.git'));
    }
    // Read HEAD after the watchers have started, so that no change in between is missed.
    const head = await describeHead(this.git, this.folder);
    if (!this.disposed) this.onChange(head ? { head, linked: repository?.linked ?? false } : undefined);
  }

  private watch(folder: string, only?: string): void {
    const watcher = tryWatchFolder(folder, (_, name) => {
      if (!only || !name || name === only) void this.refresh();
    });
    this.watchers.push(watcher);
  }

  private stopWatching(): void {
    for (const watcher of this.watchers.splice(0)) watcher.dispose();
  }
}
