import type { Leases } from '../platform/peers/leases';

interface Claim {
  readonly abort: AbortController;
  readonly done: Promise<unknown>;
}

/** One operation at a time on a worktree, across all processes. A second one is refused, not queued. */
export class Claims {
  private readonly held = new Map<string, Claim>();

  constructor(private readonly leases: Leases) {}

  async hold<T>(name: string, work: (cancelled: AbortSignal) => Promise<T>): Promise<T> {
    if (this.held.has(name)) throw new Error('The worktree is being set up, applied or removed just now.');
    const abort = new AbortController();
    const done = this.leased(name, () => work(abort.signal));
    this.held.set(name, { abort, done });
    return done.finally(() => this.held.delete(name));
  }

  isHeld(name: string): Promise<boolean> {
    return this.leases.isHeld(leaseOf(name));
  }

  /** Returns false if this process has no operation running on the worktree. */
  cancel(name: string): boolean {
    this.held.get(name)?.abort.abort();
    return this.held.has(name);
  }

  async dispose(): Promise<void> {
    for (const name of this.held.keys()) this.cancel(name);
    await Promise.allSettled([...this.held.values()].map(({ done }) => done));
  }

  private async leased<T>(name: string, work: () => Promise<T>): Promise<T> {
    const other = await this.leases.acquire(leaseOf(name));
    if (other) throw new Error(`The window “${other.label}” is busy with this worktree.`);
    return work().finally(() => this.leases.release(leaseOf(name)));
  }
}

function leaseOf(name: string): string {
  return `worktree:${name}`;
}
