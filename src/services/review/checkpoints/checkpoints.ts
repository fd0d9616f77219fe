import { realpath } from 'node:fs/promises';
import { messageOf } from '../../../shared/errors';
import { isInside } from '../../platform/files/paths';
import type { Leases } from '../../platform/peers/leases';
import type { Snapshots } from '../../snapshots';
import type { GitHistory } from '../files/git-history';
import type { Checkpoint, CheckpointStore, OpenCheckpoint } from '../store/checkpoint-store';

/** Takes checkpoints, and tracks the latest one of each busy conversation in any window. */
export class Checkpoints {
  /** The ids of this process's open checkpoints. A lease on each tells other processes that its owner is alive. */
  private readonly owned = new Set<string>();

  constructor(
    private readonly store: CheckpointStore,
    private readonly snapshots: Snapshots,
    private readonly git: GitHistory,
    private readonly leases: Leases,
  ) {}

  /** Reuses the ignore rules of `earlier`, if given. Never rejects: a turn must run even without a snapshot. */
  async take(folder: string, earlier?: Checkpoint): Promise<Checkpoint> {
    const at = Date.now();
    if (earlier?.problem) return { at, problem: earlier.problem };
    try {
      const root = await realpath(folder);
      const [taken, git] = await Promise.all([
        earlier ? this.snapshots.take(root, earlier.snapshot) : this.snapshots.takeForUndo(root),
        this.git.mark(folder),
      ]);
      return 'snapshot' in taken
        ? { at, git, ...taken }
        : { at, git, problem: `the folder is past a limit (${taken.limit})` };
    } catch (error) {
      return { at, problem: `no snapshot could be taken (${messageOf(error)})` };
    }
  }

  all(): OpenCheckpoint[] {
    return this.store.all();
  }

  /** The open checkpoints whose folder contains `folder` or is inside it. */
  nearby(folder: string): OpenCheckpoint[] {
    return this.all().filter((other) => isInside(other.folder, folder) || isInside(folder, other.folder));
  }

  async open(open: OpenCheckpoint): Promise<void> {
    const { id, folder, runsCommand } = open;
    if (!this.owned.has(id)) await this.leases.tryAcquire(leaseName(id));
    this.owned.add(id);
    this.store.save(open);
    if (!runsCommand) return;
    const others = this.nearby(folder).filter((other) => other.runsCommand && other.id !== id);
    if (others.length > 0) for (const each of [open, ...others]) this.store.setOverlap(each.id, Date.now());
  }

  /** Returns whether it was open. */
  close(id: string): boolean {
    if (!this.owned.has(id)) return false;
    this.store.delete(id);
    this.owned.delete(id);
    this.leases.release(leaseName(id));
    return true;
  }

  /** Whether another conversation's command has run alongside one of this conversation's since the checkpoint. */
  hadOverlap(id: string, since: Checkpoint): boolean {
    return this.store.lastOverlapAt(id) >= since.at;
  }

  async claimAbandoned(): Promise<OpenCheckpoint[]> {
    const claimed = new Set<string>();
    for (const { id } of this.all())
      if (!this.owned.has(id) && (await this.leases.tryAcquire(leaseName(id)))) claimed.add(id);
    // Read the checkpoints again: an owner may have closed one just before we got its lease.
    const abandoned = this.all().filter(({ id }) => claimed.delete(id));
    for (const { id } of abandoned) this.owned.add(id);
    for (const id of claimed) this.leases.release(leaseName(id));
    return abandoned;
  }
}

function leaseName(id: string): string {
  return `checkpoint:${id}`;
}
