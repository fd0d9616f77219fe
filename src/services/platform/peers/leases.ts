import type { Database } from '../database/database';
import type { Peer, Peers } from './peers';

/** Named locks across processes. A lease has no expiry: it lasts until it is released or its owner exits. */
export class Leases {
  /** Leases that were released while the database refused writes, and whose rows are still to be deleted. */
  private readonly pendingReleases = new Set<string>();

  constructor(
    private readonly database: Database,
    private readonly peers: Peers,
  ) {}

  /** Runs `work` with the lease and then releases it. If another process owns it, runs `ifTaken` instead. */
  withLease(name: string, work: () => Promise<void>): Promise<void>;
  withLease<T>(name: string, work: () => Promise<T>, ifTaken: (owner: Peer) => T): Promise<T>;
  async withLease<T>(name: string, work: () => Promise<T>, ifTaken?: (owner: Peer) => T): Promise<unknown> {
    const owner = await this.acquireOrFindOwner(name);
    if (owner) return ifTaken?.(owner);
    try {
      return await work();
    } finally {
      this.release(name);
    }
  }

  /** For a lease that outlives one function call. The caller must `release` it. */
  async tryAcquire(name: string, ifTaken?: (owner: Peer) => void): Promise<boolean> {
    const owner = await this.acquireOrFindOwner(name);
    if (owner) ifTaken?.(owner);
    return !owner;
  }

  /** The lease's owner, if that is another process and is still alive. */
  async otherOwner(name: string): Promise<Peer | undefined> {
    const owner = this.recordedOwner(name);
    if (!owner || owner.id === this.peers.id) return undefined;
    return (await this.peers.isAlive(owner)) ? owner : undefined;
  }

  async isOwned(name: string): Promise<boolean> {
    return this.recordedOwner(name)?.id === this.peers.id || (await this.otherOwner(name)) !== undefined;
  }

  get ownsAny(): boolean {
    return this.database.prepare('SELECT 1 FROM leases WHERE peer_id = ?').get(this.peers.id) !== undefined;
  }

  release(name: string): void {
    this.pendingReleases.add(name);
    this.database.writeOrDefer(() => {
      if (!this.pendingReleases.has(name)) return;
      this.database.prepare('DELETE FROM leases WHERE name = ? AND peer_id = ?').run(name, this.peers.id);
      this.pendingReleases.delete(name);
    });
  }

  private async acquireOrFindOwner(name: string): Promise<Peer | undefined> {
    await this.peers.listen();
    for (;;) {
      const sql = 'INSERT OR IGNORE INTO leases (name, peer_id) VALUES (?, ?)';
      this.database.prepare(sql).run(name, this.peers.id);
      const owner = this.recordedOwner(name);
      this.pendingReleases.delete(name);
      if (owner?.id === this.peers.id) return undefined;
      if (!owner) continue;
      if (await this.peers.isAlive(owner)) return owner;
      this.database.prepare('DELETE FROM leases WHERE peer_id = ?').run(owner.id);
    }
  }

  private recordedOwner(name: string): Peer | undefined {
    const sql = 'SELECT peers.* FROM leases JOIN peers ON peers.id = peer_id WHERE name = ?';
    return this.database.prepare<[string], Peer>(sql).get(name);
  }
}
