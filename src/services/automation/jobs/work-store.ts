import type { WorkConfig } from '../../../shared/monitors';
import type { Origin } from '../../../shared/transcript';
import type { Database } from '../../platform/database/database';

/** Work that starts by itself: a new conversation, or a gated run. */
export interface Assignment {
  /** Unique across everything. The same id never starts work twice. */
  readonly id: string;
  /** The id of the monitor or schedule that it belongs to. */
  readonly owner: string;
  /** Names its sender in the chat, and names a gated run. */
  readonly label: string;
  readonly folder: string;
  /** The user's own words. */
  readonly text: string;
  /** Text from outside, which reaches the agent only as untrusted context. */
  readonly untrusted?: string;
  /** Makes the chat show it as an event's card. */
  readonly event?: Origin['event'];
  /** For an event: the secret variables that the agent may have. */
  readonly variables?: readonly string[];
  /** Names of our own tools, for a conversation. A gated run has only its own. */
  readonly tools?: readonly string[];
  readonly config: WorkConfig;
}

export interface WorkOutcome {
  /** `needsPerson` is a gated run that is held or blocked, or a missing sign-in. */
  readonly status: 'done' | 'failed' | 'stopped' | 'needsPerson';
  readonly message: string;
  /** The model was down or out of quota. */
  readonly outage?: boolean;
  readonly at: number;
}

export interface WorkRecord extends Assignment {
  readonly startedAt: number;
  /** The project's folder within its worktree. */
  readonly worktree?: string;
  readonly conversationId?: string;
  readonly runId?: string;
  /** The id under which its message was sent again. */
  readonly messageId?: string;
  /** It was opened again, and its conversation has not been told yet. */
  readonly isRetry?: boolean;
  /** Why the model was unavailable, if that is what its last try failed for. */
  readonly lastOutage?: string;
  /** The settings that its conversation or run was last given. */
  readonly applied?: Pick<WorkConfig, 'model' | 'effort' | 'access'> & Pick<Assignment, 'variables'>;
  /** Its turn is being stopped, to go on with other settings. */
  readonly isRestarting?: boolean;
  /** So far. */
  readonly tokens: number;
  /** Absent until it has ended. */
  readonly outcome?: WorkOutcome;
}

/** The work of one Codex home. */
export class WorkStore {
  constructor(
    private readonly database: Database,
    private readonly home: string,
  ) {}

  get(id: string): WorkRecord | undefined {
    return this.select('id = ?', id)[0];
  }

  open(owner: string): WorkRecord[] {
    return this.select('owner = ? AND ended_at IS NULL ORDER BY rowid', owner);
  }

  /** Counts all tokens of the work that was still going on at that time, or began later. */
  tokensSince(owner: string, at: number): number {
    const sql =
      "SELECT total(body ->> 'tokens') FROM work WHERE owner = ? AND (ended_at IS NULL OR ended_at >= ?)";
    return this.database.prepare<[string, number], number>(sql).pluck().get(owner, at) ?? 0;
  }

  /** Does nothing if the id is known. */
  add(assignment: Assignment): void {
    const record: WorkRecord = { ...assignment, startedAt: Date.now(), tokens: 0 };
    this.database
      .prepare('INSERT OR IGNORE INTO work (id, home, owner, body) VALUES (?, ?, ?, ?)')
      .run(record.id, this.home, record.owner, JSON.stringify(record));
  }

  /** One transaction, which whatever `change` writes to the database joins. */
  update(id: string, change: (record: WorkRecord) => Partial<WorkRecord>): void {
    this.database.atomically(() => {
      const current = this.get(id);
      if (!current) return;
      const record = { ...current, ...change(current) };
      this.database
        .prepare('UPDATE work SET body = ?, ended_at = ? WHERE id = ?')
        .run(JSON.stringify(record), record.outcome?.at ?? null, id);
    });
  }

  forget(owner: string, endedBefore: number): void {
    this.database.prepare('DELETE FROM work WHERE owner = ? AND ended_at < ?').run(owner, endedBefore);
  }

  private select(condition: string, value: string): WorkRecord[] {
    return this.database.bodies(`SELECT body FROM work WHERE home = ? AND ${condition}`, this.home, value);
  }
}
