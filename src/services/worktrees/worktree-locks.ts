import type { Leases } from '../platform/peers/leases';

interface LockedOperation {
  readonly abort: AbortController;
  readonly done: Promise<unknown>;
}

/** One operation at a time on a worktree, across all processes. A second one is refused, not queued. */
export class WorktreeLocks {
  private readonly running = new Map<string, LockedOperation>();

  constructor(private readonly leases: Leases) {}

  async runExclusive<T>(name: string, work: (cancelled: AbortSignal) => Promise<T>): Promise<T> {
    if (this.running.has(name)) throw new Error('The worktree is being set up, applied or removed just now.');
    const abort = new AbortController();
    const done = this.withLease(name, () => work(abort.signal));
    this.running.set(name, { abort, done });
    return done.finally(() => this.running.delete(name));
  }

  isLocked(name: string): Promise<boolean> {
    return this.leases.isOwned(leaseName(name));
  }

  /** Returns false if this process has no operation running on the worktree. */
  cancel(name: string): boolean {
    this.running.get(name)?.abort.abort();
    return this.running.has(name);
  }

  async dispose(): Promise<void> {
    for (const name of this.running.keys()) this.cancel(name);
    await Promise.allSettled([...this.running.values()].map(({ done }) => done));
  }

  private withLease<T>(name: string, work: () => Promise<T>): Promise<T> {
    return this.leases.withLease(leaseName(name), work, ({ label }) => {
      throw new Error(`The window “${label}” is busy with this worktree.`);
    });
  }
}

function leaseName(name: string): string {
  return `worktree:${name}`;
}
