import { InputError } from '../../platform/input-error';
import type { Leases } from '../../platform/peers/leases';
import type { Peers } from '../../platform/peers/peers';

/** One driver for each group, across all processes. */
export class GroupLocks {
  private readonly owned = new Map<string, { abort: AbortController; released: Promise<void> }>();
  private isClosing = false;

  constructor(
    private readonly leases: Leases,
    private readonly peers: Peers,
    private readonly label: string,
  ) {}

  /** Resolves with the owner's label if the group has one already, and `work` is then not run. */
  async withLock(groupId: string, work: (signal: AbortSignal) => Promise<void>): Promise<string | undefined> {
    if (this.isClosing) throw new Error('Wheelhouse is closing.');
    if (this.owned.has(groupId)) return this.label;
    const abort = new AbortController();
    const released = Promise.withResolvers<void>();
    this.owned.set(groupId, { abort, released: released.promise });
    try {
      return await this.leases.withLease<string | undefined>(
        leaseName(groupId),
        () => work(abort.signal).then(() => undefined),
        ({ label }) => label,
      );
    } finally {
      this.owned.delete(groupId);
      released.resolve();
    }
  }

  async ownerLabel(groupId: string): Promise<string | undefined> {
    const other = await this.leases.otherOwner(leaseName(groupId));
    return other?.label ?? (this.owned.has(groupId) ? this.label : undefined);
  }

  /** Resolves when the work has ended, in whichever process. */
  async stop(groupId: string): Promise<void> {
    const other = await this.leases.otherOwner(leaseName(groupId));
    await (other ? this.peers.request(other, { type: 'stopAttempts', groupId }) : this.stopLocal(groupId));
  }

  async stopLocal(groupId: string): Promise<void> {
    const entry = this.owned.get(groupId);
    entry?.abort.abort();
    await entry?.released;
  }

  async dispose(): Promise<void> {
    this.isClosing = true;
    await Promise.all([...this.owned.keys()].map((groupId) => this.stopLocal(groupId)));
  }
}

export function groupBusyError(label: string): InputError {
  return new InputError(`The attempts are active in “${label}”. Wait for them, or stop them.`);
}

function leaseName(groupId: string): string {
  return `attempts:${groupId}`;
}
