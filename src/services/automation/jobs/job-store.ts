import type { JobConfig } from '../../../shared/monitors';
import type { MessageOrigin } from '../../../shared/transcript';
import type { Database } from '../../platform/database/database';
import { jobTitle } from './job-names';

const UNSETTLED = `body ->> 'isBounded' AND body ->> 'isSettled' IS NULL
  AND coalesce(body ->> 'worktree', body ->> 'runId') IS NOT NULL`;

/** A job that a monitor or schedule starts: a new conversation, or a gated run. */
export interface JobSpec {
  /** Globally unique. The same id never starts a job twice. */
  readonly id: string;
  /** The id of the monitor or schedule that started the job. */
  readonly owner: string;
  /** The name of that monitor or schedule. */
  readonly name?: string;
  /** The sender shown in the chat. */
  readonly label: string;
  readonly folder: string;
  /** The message: the user's own words, after our notice if there is an event. */
  readonly text: string;
  /** The user's words without that notice. */
  readonly instruction?: string;
  /** Text from outside, which reaches the agent only as untrusted context. */
  readonly untrusted?: string;
  /** If set, the chat shows the message as an event card. */
  readonly event?: MessageOrigin['event'];
  /** For an event: the secret variables that the agent may have. */
  readonly variables?: readonly string[];
  /** The Wheelhouse tools that a conversation gets. A gated run ignores this. */
  readonly tools?: readonly string[];
  readonly config: JobConfig;
}

export interface JobOutcome {
  /** `needsPerson` is a gated run that is held or blocked, or a missing sign-in. */
  readonly status: 'done' | 'failed' | 'stopped' | 'needsPerson';
  readonly message: string;
  /** For programs: the message with Codex's markers, if it is a reply that has any. */
  readonly rawMessage?: string;
  /** The model was down or out of quota. */
  readonly outage?: boolean;
  readonly at: number;
}

export interface JobRecord extends JobSpec {
  readonly startedAt: number;
  /** Stored, since the event that it quotes is dropped once the job is done. */
  readonly title?: string;
  /** The project's folder within its worktree. */
  readonly worktree?: string;
  readonly conversationId?: string;
  readonly runId?: string;
  /** The new id of the job's message, if it was sent again. */
  readonly messageId?: string;
  /** The job was reopened, and the retry has not reached its conversation yet. */
  readonly isRetry?: boolean;
  /** Why the model was unavailable, if an outage ended the last try. */
  readonly lastOutage?: string;
  /** The settings last applied to the job's conversation or run. */
  readonly applied?: Pick<JobConfig, 'model' | 'effort' | 'access'> & Pick<JobSpec, 'variables'>;
  /** The job's turn is being stopped so that it can restart with new settings. */
  readonly isRestarting?: boolean;
  readonly tokens: number;
  readonly outcome?: JobOutcome;
  /** Absent for a job of version 0.1, which promised that what a job leaves behind stays. */
  readonly isBounded?: boolean;
  /** The job ended with work in its worktree, and with no run that offers it. */
  readonly hasChanges?: boolean;
  /** A person has gone on in its conversation, so no newer job replaces it. */
  readonly isKept?: boolean;
  /** Nothing is left of the ended job that waits for a person or is to be removed. */
  readonly isSettled?: boolean;
}

/** The jobs of one Codex home. */
export class JobStore {
  constructor(
    private readonly database: Database,
    private readonly home: string,
  ) {}

  get(id: string): JobRecord | undefined {
    return this.select('id = ?', id)[0];
  }

  listOpen(owner: string): JobRecord[] {
    return this.select('owner = ? AND ended_at IS NULL ORDER BY rowid', owner);
  }

  /** The ended jobs that may have left a worktree or an open run, newest first. */
  listUnsettled(owner: string): JobRecord[] {
    return this.select(`owner = ? AND ended_at IS NOT NULL AND ${UNSETTLED} ORDER BY rowid DESC`, owner);
  }

  /** Of all owners, newest first. */
  listWithChanges(): JobRecord[] {
    return this.select(
      `body ->> 'hasChanges' AND body ->> 'runId' IS NULL AND ${UNSETTLED} ORDER BY rowid DESC`,
    );
  }

  /** Sums the tokens of the jobs that were still open at `at`, or that began later. */
  tokensSince(owner: string, at: number): number {
    const sql =
      "SELECT total(body ->> 'tokens') FROM work WHERE owner = ? AND (ended_at IS NULL OR ended_at >= ?)";
    return this.database.prepare<[string, number], number>(sql).pluck().get(owner, at) ?? 0;
  }

  /** Does nothing if a job with this id exists. */
  add(spec: JobSpec): void {
    const record: JobRecord = {
      ...spec,
      title: jobTitle(spec),
      isBounded: true,
      startedAt: Date.now(),
      tokens: 0,
    };
    this.database
      .prepare('INSERT OR IGNORE INTO work (id, home, owner, body) VALUES (?, ?, ?, ?)')
      .run(record.id, this.home, record.owner, JSON.stringify(record));
  }

  /** Runs in one transaction, which includes any database writes that `change` makes. */
  update(id: string, change: (record: JobRecord) => Partial<JobRecord>): void {
    this.database.atomically(() => {
      const current = this.get(id);
      if (!current) return;
      const record = { ...current, ...change(current) };
      this.database
        .prepare('UPDATE work SET body = ?, ended_at = ? WHERE id = ?')
        .run(JSON.stringify(record), record.outcome?.at ?? null, id);
    });
  }

  deleteEnded(owner: string, endedBefore: number): void {
    const sql = `DELETE FROM work WHERE owner = ? AND ended_at < ? AND (${UNSETTLED}) IS NOT TRUE`;
    this.database.prepare(sql).run(owner, endedBefore);
  }

  private select(condition: string, ...values: string[]): JobRecord[] {
    const sql = `SELECT body FROM work WHERE home = ? AND ${condition}`;
    return this.database.selectJson(sql, this.home, ...values);
  }
}
