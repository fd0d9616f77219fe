import type { VersionCause } from '../../../shared/history';
import type { ThreadSummary } from '../../codex/protocol';
import type { Database } from '../../platform/database/database';

/** A thread that a conversation has left, and that is not a conversation's current thread. */
export interface LeftThread {
  readonly threadId: string;
  readonly conversationId: string;
  /** Absent if an earlier release stored it. */
  readonly cause?: VersionCause;
  /** Epoch milliseconds. */
  readonly leftAt?: number;
  /** It was never in use, as after an edit that failed, so it is no version. */
  readonly isUnused: boolean;
}

/** Another program has restored the thread and gone on with it, which makes it a conversation of its own. */
export function isInUseAgain({ archived, updatedAt }: ThreadSummary, { leftAt = 0 }: LeftThread): boolean {
  return !archived && updatedAt > leftAt;
}

interface Row {
  thread_id: string;
  conversation_id: string;
  cause: string | null;
  left_at: number | null;
  unused: number;
}

/** The earlier threads of the conversations of one Codex home. `TrashStore` has those of deleted ones. */
export class VersionStore {
  constructor(
    private readonly database: Database,
    private readonly home: string,
  ) {}

  /** Without a cause the thread counts as unused, unless it is a version already. */
  add(threadId: string, conversationId: string, cause?: VersionCause): void {
    const sql = `INSERT OR ${cause ? 'REPLACE' : 'IGNORE'} INTO left_threads
      (home, thread_id, conversation_id, cause, left_at, unused) VALUES (?, ?, ?, ?, ?, ?)`;
    const values = [cause ? JSON.stringify(cause) : null, Date.now(), Number(!cause)];
    this.database.prepare(sql).run(this.home, threadId, conversationId, ...values);
  }

  byThreads(threadIds: readonly string[]): LeftThread[] {
    return this.select('thread_id', threadIds);
  }

  /** The one that was left last comes first. */
  versionsOf(conversationIds: readonly string[]): LeftThread[] {
    return this.select('conversation_id', conversationIds).filter(({ isUnused }) => !isUnused);
  }

  private select(column: 'thread_id' | 'conversation_id', ids: readonly string[]): LeftThread[] {
    const sql = `
      SELECT * FROM left_threads AS l WHERE home = @home AND ${column} IN (SELECT value FROM json_each(@ids))
      AND EXISTS (SELECT 1 FROM conversations WHERE home = @home AND id = l.conversation_id AND deleted_at IS NULL)
      AND NOT EXISTS (SELECT 1 FROM conversations WHERE home = @home AND thread_id = l.thread_id)
      ORDER BY left_at DESC, rowid DESC`;
    const rows = this.database.prepare<object, Row>(sql).all({ home: this.home, ids: JSON.stringify(ids) });
    return rows.map((row) => ({
      threadId: row.thread_id,
      conversationId: row.conversation_id,
      cause: row.cause ? (JSON.parse(row.cause) as VersionCause) : undefined,
      leftAt: row.left_at ?? undefined,
      isUnused: row.unused === 1,
    }));
  }
}
