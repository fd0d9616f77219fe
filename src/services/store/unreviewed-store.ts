import { join } from 'node:path';
import type { Change } from '../snapshots/types';
import type { Database } from './database';

/** Codex's edits to one path that nobody has kept or undone: exactly the difference from `before` to `after`. */
export interface UnreviewedRecord extends Change {
  readonly folder: string;
  /** The one that last edited it. */
  readonly conversationId: string;
  /** The user has edited lines that Codex wrote, and `after` includes their edit. */
  readonly entangled?: boolean;
  /** The commit up to which the user's commits have been counted as kept. */
  readonly head?: string;
}

export class UnreviewedStore {
  constructor(private readonly database: Database) {}

  all(): UnreviewedRecord[] {
    return this.database.bodies('SELECT body FROM unreviewed ORDER BY path');
  }

  get(absolutePath: string): UnreviewedRecord | undefined {
    return this.database.bodies<UnreviewedRecord>(
      'SELECT body FROM unreviewed WHERE path = ?',
      absolutePath,
    )[0];
  }

  put(record: UnreviewedRecord): void {
    const sql = 'INSERT OR REPLACE INTO unreviewed (path, body) VALUES (?, ?)';
    this.database.prepare(sql).run(join(record.folder, record.path), JSON.stringify(record));
  }

  /** Replaces or removes a record, unless another window has changed it since it was read. */
  replace(read: UnreviewedRecord, next: UnreviewedRecord | undefined): void {
    this.database.atomically(() => {
      const remove = this.database.prepare('DELETE FROM unreviewed WHERE path = ? AND body = ?');
      if (remove.run(join(read.folder, read.path), JSON.stringify(read)).changes > 0 && next) this.put(next);
    });
  }
}
