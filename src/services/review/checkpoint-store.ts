import type { GitMark } from './git-history';
import type { Snapshot } from '../snapshots/types';
import type { Database } from '../platform/database/database';

/** How a folder stood at some moment. */
export interface Checkpoint {
  /** Epoch milliseconds, from before the scan. */
  readonly at: number;
  readonly snapshot?: Snapshot;
  /** Why there is no snapshot. */
  readonly problem?: string;
  readonly git?: GitMark;
}

export interface TurnRef {
  readonly turnId: string;
  /** Epoch milliseconds. */
  readonly startedAt: number;
}

/** A conversation whose turn, subagent or background command is at work, for other windows and for after a crash. */
export interface OpenCheckpoint {
  readonly id: string;
  readonly conversationId: string;
  readonly folder: string;
  readonly checkpoint: Checkpoint;
  readonly liveTurn?: TurnRef;
  /** Codex may be writing for the live turn, also once our window has gone. */
  readonly mayWrite: boolean;
  /** A command runs that the model waits for. */
  readonly runsCommand: boolean;
  /** A commit that appears now may be Codex's. */
  readonly mayCommit: boolean;
}

export class CheckpointStore {
  constructor(private readonly database: Database) {}

  all(): OpenCheckpoint[] {
    return this.database.bodies('SELECT body FROM checkpoints');
  }

  save(open: OpenCheckpoint): void {
    const sql =
      'INSERT INTO checkpoints (id, body) VALUES (?, ?) ON CONFLICT DO UPDATE SET body = excluded.body';
    this.database.prepare(sql).run(open.id, JSON.stringify(open));
  }

  delete(id: string): void {
    this.database.prepare('DELETE FROM checkpoints WHERE id = ?').run(id);
  }

  /** Notes that a command of another conversation has run beside its own, until this time at least. */
  setOverlap(id: string, at: number): void {
    this.database.prepare('UPDATE checkpoints SET overlap_at = ? WHERE id = ?').run(at, id);
  }

  overlapOf(id: string): number {
    return (
      this.database
        .prepare<[string], number>('SELECT overlap_at FROM checkpoints WHERE id = ?')
        .pluck()
        .get(id) ?? 0
    );
  }
}
