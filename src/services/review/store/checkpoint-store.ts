import type { Database } from '../../platform/database/database';
import type { Snapshot } from '../../snapshots';
import type { HeadPosition } from '../files/git-history';

export interface Checkpoint {
  /** Epoch milliseconds, from before the scan. */
  readonly at: number;
  readonly snapshot?: Snapshot;
  /** Why there is no snapshot. */
  readonly problem?: string;
  readonly git?: HeadPosition;
}

export interface TurnRef {
  readonly turnId: string;
  /** Epoch milliseconds. */
  readonly startedAt: number;
}

/** The latest checkpoint of a busy conversation. It is stored for other windows and for crash recovery. */
export interface OpenCheckpoint {
  readonly id: string;
  readonly conversationId: string;
  readonly folder: string;
  readonly checkpoint: Checkpoint;
  readonly liveTurn?: TurnRef;
  /** Codex may be writing for the live turn, even after our window has closed. */
  readonly mayWrite: boolean;
  /** A foreground command is running: the model is waiting for it. */
  readonly runsCommand: boolean;
  /** A commit that appears now may be Codex's. */
  readonly mayCommit: boolean;
}

export class CheckpointStore {
  constructor(private readonly database: Database) {}

  all(): OpenCheckpoint[] {
    return this.database.selectJson('SELECT body FROM checkpoints');
  }

  save(open: OpenCheckpoint): void {
    const sql =
      'INSERT INTO checkpoints (id, body) VALUES (?, ?) ON CONFLICT DO UPDATE SET body = excluded.body';
    this.database.prepare(sql).run(open.id, JSON.stringify(open));
  }

  delete(id: string): void {
    this.database.prepare('DELETE FROM checkpoints WHERE id = ?').run(id);
  }

  /** Records the latest time at which another conversation's command ran alongside this one's. */
  setOverlap(id: string, at: number): void {
    this.database.prepare('UPDATE checkpoints SET overlap_at = ? WHERE id = ?').run(at, id);
  }

  lastOverlapAt(id: string): number {
    const sql = 'SELECT overlap_at FROM checkpoints WHERE id = ?';
    return this.database.prepare<[string], number>(sql).pluck().get(id) ?? 0;
  }
}
