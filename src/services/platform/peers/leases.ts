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

  /** Resolves with undefined once the lease is ours, or with the other process that owns it. */
  async acquire(name: string): Promise<Peer | undefined> {
    await this.peers.listen();
    for (;;) {
      this.database
        .prepare('INSERT OR IGNORE INTO leases (name, peer_id) VALUES (?, ?)')
        .run(name, this.peers.id);
      const owner = this.recordedOwner(name);
      this.pendingReleases.delete(name);
      if (owner?.id === this.peers.id) return undefined;
      if (!owner) continue;
      if (await this.peers.isAlive(owner)) return owner;
      this.database.prepare('DELETE FROM leases WHERE peer_id = ?').run(owner.id);
    }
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

  release(name: string): void {
    this.pendingReleases.add(name);
    this.database.writeOrDefer(() => {
      if (!this.pendingReleases.has(name)) return;
      this.database.prepare('DELETE FROM leases WHERE name = ? AND peer_id = ?').run(name, this.peers.id);
      this.pendingReleases.delete(name);
    });
  }

  private recordedOwner(name: string): Peer | undefined {
    const sql = 'SELECT peers.* FROM leases JOIN peers ON peers.id = peer_id WHERE name = ?';
    return this.database.prepare<[string], Peer>(sql).get(name);
  }
}
