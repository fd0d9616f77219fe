import type { Attachment } from '../../../shared/attachments';
import type { Activity, ContextUsage, PendingRetry, TurnSettings } from '../../../shared/conversation';
import type { VersionCause } from '../../../shared/history';
import type { Prompt } from '../../../shared/prompts';
import type { Database } from '../../platform/database/database';
import { FormDraftStore } from './form-draft-store';
import { Outbox } from './outbox';
import { VersionStore } from './version-store';

export interface ThreadLabels {
  readonly name?: string;
  readonly pinned: boolean;
}

/** What we know of a conversation that Codex does not, or that must show before Codex has started. */
export interface ConversationRecord {
  /** Ours, so that a draft and an outbox can exist before Codex has a thread. */
  readonly id: string;
  readonly threadId?: string;
  /** Empty until Codex has recorded a message. */
  readonly title: string;
  /** The name and the pin, from when it leaves a thread until the next one has them. */
  readonly labels?: ThreadLabels;
  readonly folder: string;
  readonly settings: TurnSettings;
  /** Names of our own tools. Codex takes them only when it starts the thread. */
  readonly tools: readonly string[];
  /** Set once an event has started a turn. Variables that look like secrets are then withheld, except these. */
  readonly variables?: readonly string[];
  /** By turn id, Codex's warning that it cannot reach the model. It stays if the turn is cut off meanwhile. */
  readonly reconnecting?: Readonly<Record<string, string>>;
  /** When a person last stopped it, in epoch milliseconds. History does not tell a stop from the end of a process. */
  readonly stoppedAt?: number;
  /** Written by the owner. `running` or `waiting` without an owner means that the turn was cut off. */
  readonly activity: Activity;
  /** What the owner waits for a person to answer, so that another window can. */
  readonly prompts: readonly Prompt[];
  /** The owner's pending retry, so that another window can show it. */
  readonly retry?: PendingRetry;
  /** The failed turn that goes on when quota is back, in any process. Or else the one whose wait a person stopped. */
  readonly quotaWait?: { readonly turnId: string; readonly isStopped?: boolean };
  readonly archived: boolean;
  /** When it went to the trash, in epoch milliseconds. Leaving the archive takes it out again. */
  readonly deletedAt?: number;
  readonly context?: ContextUsage;
  readonly draft: string;
  readonly attachments: readonly Attachment[];
  /** Epoch milliseconds. */
  readonly updatedAt: number;
}

interface Row {
  id: string;
  thread_id: string | null;
  title: string;
  labels: string | null;
  folder: string;
  settings: string;
  tools: string;
  variables: string | null;
  reconnecting: string | null;
  stopped_at: number | null;
  activity: Activity;
  prompts: string;
  retry: string | null;
  quota_wait: string | null;
  archived: number;
  deleted_at: number | null;
  context: string | null;
  draft: string;
  attachments: string;
  updated_at: number;
}

/** The conversations of one Codex home. */
export class ConversationStore {
  readonly versions: VersionStore;

  constructor(
    readonly database: Database,
    private readonly home: string,
  ) {
    this.versions = new VersionStore(database, home);
  }

  static homesWithPrompts(database: Database): string[] {
    const sql = "SELECT DISTINCT home FROM conversations NOT INDEXED WHERE activity = 'waiting'";
    return database.prepare<[], string>(sql).pluck().all();
  }

  outboxOf(id: string): Outbox {
    return new Outbox(this.database, this.home, id);
  }

  formsOf(id: string): FormDraftStore {
    return new FormDraftStore(this.database, this.home, id);
  }

  /** By conversation id. */
  countUnsent(): Map<string, number> {
    const sql =
      "SELECT conversation_id, count(*) FROM outbox WHERE home = ? AND state <> 'recorded' GROUP BY 1";
    return new Map(this.database.prepare<[string], [string, number]>(sql).raw().all(this.home));
  }

  get(id: string): ConversationRecord | undefined {
    return this.select('id = ?', id)[0];
  }

  byThreads(threadIds: readonly string[]): ConversationRecord[] {
    return this.select('thread_id IN (SELECT value FROM json_each(?))', JSON.stringify(threadIds));
  }

  /** The conversation that this thread's messages go to, which may have moved on to another. */
  byCurrentOrFormerThread(threadId: string): ConversationRecord | undefined {
    const moved = 'id IN (SELECT conversation_id FROM former_threads WHERE home = ? AND thread_id = ?)';
    return this.select(moved, this.home, threadId)[0] ?? this.byThreads([threadId])[0];
  }

  /** The conversation goes on in a fork with another provider. */
  moveTo(record: ConversationRecord, threadId: string, labels?: ThreadLabels): void {
    const sql = 'INSERT OR REPLACE INTO former_threads (home, thread_id, conversation_id) VALUES (?, ?, ?)';
    this.database.atomically(() => {
      this.database.prepare(sql).run(this.home, record.threadId, record.id);
      this.update(record, { threadId, labels }, { kind: 'provider' });
    });
  }

  folders(): string[] {
    const sql = 'SELECT DISTINCT folder FROM conversations WHERE home = ?';
    return this.database.prepare<[string], string>(sql).pluck().all(this.home);
  }

  titles(archived: boolean): { threadId: string; title: string; updatedAt: number }[] {
    const sql = `SELECT thread_id AS threadId, title, updated_at AS updatedAt FROM conversations NOT INDEXED
      WHERE home = ? AND archived = ? AND deleted_at IS NULL AND thread_id IS NOT NULL`;
    return this.database
      .prepare<[string, number], { threadId: string; title: string; updatedAt: number }>(sql)
      .all(this.home, Number(archived));
  }

  /** Newest first, without drafts and archived ones. */
  inFolder(folder: string): ConversationRecord[] {
    return this.select("folder = ? AND title <> '' AND NOT archived ORDER BY updated_at DESC", folder);
  }

  /** Those that Codex cannot list, because it has recorded none of their messages. */
  unrecorded(): ConversationRecord[] {
    return this.scan("title = '' AND deleted_at IS NULL");
  }

  deleted(): ConversationRecord[] {
    return this.scan('deleted_at IS NOT NULL ORDER BY deleted_at DESC');
  }

  busy(): ConversationRecord[] {
    return this.select("activity IN ('running', 'waiting') ORDER BY updated_at DESC");
  }

  waiting(): ConversationRecord[] {
    return this.select("activity = 'waiting'");
  }

  waitingForQuota(): ConversationRecord[] {
    return this.scan("quota_wait IS NOT NULL AND quota_wait ->> 'isStopped' IS NULL AND NOT archived");
  }

  /**
   * Changes the stored record, or `initial` if there is none yet. Safe against other processes.
   * With a `cause`, a thread that it leaves becomes an earlier version.
   */
  update(initial: ConversationRecord, changes: Partial<ConversationRecord>, cause?: VersionCause): void {
    const write = this.database.prepare(`
      INSERT OR REPLACE INTO conversations
        (home, id, thread_id, title, folder, settings, tools, activity, archived, context, draft, attachments,
         prompts, deleted_at, variables, reconnecting, stopped_at, retry, quota_wait, labels, updated_at)
      VALUES
        (@home, @id, @thread_id, @title, @folder, @settings, @tools, @activity, @archived, @context, @draft,
         @attachments, @prompts, @deleted_at, @variables, @reconnecting, @stopped_at, @retry, @quota_wait,
         @labels, @updated_at)`);
    this.database.atomically(() => {
      const before = this.get(initial.id) ?? initial;
      const record = { ...before, ...changes, updatedAt: Date.now() };
      if (before.threadId && before.threadId !== record.threadId)
        this.versions.add(before.threadId, before.id, before.title === '' ? undefined : cause);
      write.run({ home: this.home, ...toRow(record) });
    });
  }

  /** For a condition that no index serves. SQLite would go through the index of homes, which is far slower. */
  private scan(condition: string): ConversationRecord[] {
    const sql = `SELECT * FROM conversations NOT INDEXED WHERE home = ? AND ${condition}`;
    return this.database.prepare<[string], Row>(sql).all(this.home).map(toRecord);
  }

  private select(condition: string, ...values: string[]): ConversationRecord[] {
    const sql = `SELECT * FROM conversations WHERE home = ? AND ${condition}`;
    return this.database
      .prepare<string[], Row>(sql)
      .all(this.home, ...values)
      .map(toRecord);
  }
}

function toRow(record: ConversationRecord): Row {
  return {
    id: record.id,
    thread_id: record.threadId ?? null,
    title: record.title,
    labels: record.labels ? JSON.stringify(record.labels) : null,
    folder: record.folder,
    settings: JSON.stringify(record.settings),
    tools: JSON.stringify(record.tools),
    variables: record.variables ? JSON.stringify(record.variables) : null,
    reconnecting: record.reconnecting ? JSON.stringify(record.reconnecting) : null,
    stopped_at: record.stoppedAt ?? null,
    activity: record.activity,
    prompts: JSON.stringify(record.prompts),
    retry: record.retry ? JSON.stringify(record.retry) : null,
    quota_wait: record.quotaWait ? JSON.stringify(record.quotaWait) : null,
    archived: Number(record.archived),
    deleted_at: record.archived ? (record.deletedAt ?? null) : null,
    context: record.context ? JSON.stringify(record.context) : null,
    draft: record.draft,
    attachments: JSON.stringify(record.attachments),
    updated_at: record.updatedAt,
  };
}

function toRecord(row: Row): ConversationRecord {
  return {
    id: row.id,
    threadId: row.thread_id ?? undefined,
    title: row.title,
    labels: row.labels ? (JSON.parse(row.labels) as ThreadLabels) : undefined,
    folder: row.folder,
    settings: JSON.parse(row.settings) as TurnSettings,
    tools: JSON.parse(row.tools) as string[],
    variables: row.variables ? (JSON.parse(row.variables) as string[]) : undefined,
    reconnecting: row.reconnecting ? (JSON.parse(row.reconnecting) as Record<string, string>) : undefined,
    stoppedAt: row.stopped_at ?? undefined,
    activity: row.activity,
    prompts: JSON.parse(row.prompts) as Prompt[],
    retry: row.retry ? (JSON.parse(row.retry) as PendingRetry) : undefined,
    quotaWait: row.quota_wait ? (JSON.parse(row.quota_wait) as ConversationRecord['quotaWait']) : undefined,
    archived: row.archived === 1,
    deletedAt: row.deleted_at ?? undefined,
    context: row.context ? (JSON.parse(row.context) as ContextUsage) : undefined,
    draft: row.draft,
    attachments: JSON.parse(row.attachments) as Attachment[],
    updatedAt: row.updated_at,
  };
}
