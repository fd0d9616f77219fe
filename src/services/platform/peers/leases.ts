import type { Peer, Peers } from './peers';
import type { Database } from '../database/database';

/** Named locks across processes. A lease has no expiry: it lasts until it is released or its owner exits. */
export class Leases {
  /** Leases that were released while the database refused writes, and whose rows are still to be deleted. */
  private readonly unreleased = new Set<string>();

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
      const holder = this.recordedHolder(name);
      this.unreleased.delete(name);
      if (holder?.id === this.peers.id) return undefined;
      if (!holder) continue;
      if (await this.peers.isAlive(holder)) return holder;
      this.database.prepare('DELETE FROM leases WHERE peer_id = ?').run(holder.id);
    }
  }

  /** The lease's owner, if that is another process and is still alive. */
  async otherHolder(name: string): Promise<Peer | undefined> {
    const holder = this.recordedHolder(name);
    if (!holder || holder.id === this.peers.id) return undefined;
    return (await this.peers.isAlive(holder)) ? holder : undefined;
  }

  async isHeld(name: string): Promise<boolean> {
    return this.recordedHolder(name)?.id === this.peers.id || (await this.otherHolder(name)) !== undefined;
  }

  release(name: string): void {
    this.unreleased.add(name);
    this.database.eventually(() => {
      if (!this.unreleased.has(name)) return;
      this.database.prepare('DELETE FROM leases WHERE name = ? AND peer_id = ?').run(name, this.peers.id);
      this.unreleased.delete(name);
    });
  }

  private recordedHolder(name: string): Peer | undefined {
    const sql = 'SELECT peers.* FROM leases JOIN peers ON peers.id = peer_id WHERE name = ?';
    return this.database.prepare<[string], Peer>(sql).get(name);
  }
}
