import type { Peer, Peers } from './peers';
import type { Database } from '../database/database';

/** Claims on what only one process may do. A lease has no expiry: it lasts as long as its holder lives. */
export class Leases {
  /** Those that were let go while the database refused writes. */
  private readonly unreleased = new Set<string>();

  constructor(
    private readonly database: Database,
    private readonly peers: Peers,
  ) {}

  /** Returns the other process that has the lease, or nothing once it is ours. */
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

  /** The living holder, unless it is this process. */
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
