// Creates agmsg stores in each of its layouts, and writes mail to them.
import Sqlite from 'better-sqlite3';
import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { tempDir } from './temp';

export const LAYOUTS = ['messages', 'events', 'upgraded', 'per-team', 'jsonl'] as const;
export type Layout = (typeof LAYOUTS)[number];
export type Agmsg = ReturnType<typeof createAgmsg>;

export interface Mail {
  readonly team?: string;
  readonly from?: string;
  readonly to?: string;
  readonly at?: string;
  /** Already read by its recipient. */
  readonly read?: boolean;
  /** Writes a row with no event, as agmsg did before 1.2. */
  readonly rowOnly?: boolean;
}

const MESSAGES = `
  CREATE TABLE messages (id INTEGER PRIMARY KEY AUTOINCREMENT, team TEXT NOT NULL, from_agent TEXT NOT NULL,
    to_agent TEXT NOT NULL, body TEXT NOT NULL, created_at TEXT NOT NULL, read_at TEXT);
  CREATE INDEX idx_unread ON messages (team, to_agent, read_at) WHERE read_at IS NULL;
  CREATE INDEX idx_history ON messages (team, created_at DESC);`;
const EVENTS = `
  CREATE TABLE events (seq INTEGER PRIMARY KEY AUTOINCREMENT, type TEXT NOT NULL, id TEXT NOT NULL, team TEXT,
    from_agent TEXT, to_agent TEXT, body TEXT, msg_id TEXT, agent TEXT, at TEXT NOT NULL, legacy_id INTEGER);
  CREATE INDEX events_sent ON events (type, team, to_agent, seq);
  CREATE INDEX events_read ON events (type, team, agent, msg_id);
  CREATE TABLE read_cursors (team TEXT, agent TEXT, local_position INTEGER NOT NULL, PRIMARY KEY (team, agent));
  CREATE TABLE storage_metadata (key TEXT PRIMARY KEY, value TEXT NOT NULL);`;
const SEND_ROW = `INSERT INTO messages (team, from_agent, to_agent, body, created_at, read_at)
  VALUES (@team, @from, @to, @body, @at, @readAt)`;
const SEND_EVENT = `INSERT INTO events (type, id, team, from_agent, to_agent, body, at, legacy_id)
  VALUES ('message_sent', @id, @team, @from, @to, @body, @at, last_insert_rowid())`;
const READ_EVENT = `INSERT INTO events (type, id, team, agent, msg_id, at)
  VALUES ('message_read', 'read-' || @id, @team, @to, @id, @at)`;

/** An installation in `home` with team dev, of sally and bob. Mail goes from bob to sally unless it says otherwise. */
export function createAgmsg(layout: Layout = 'events', home = tempDir()) {
  const root = join(home, '.agents', 'skills', 'agmsg');
  const folder = layout === 'per-team' ? join(root, 'db', 'teams', 'dev') : join(root, 'db');
  const database = join(folder, layout === 'jsonl' ? 'events.jsonl' : 'messages.db');

  function sql<T>(work: (store: Sqlite.Database) => T): T {
    const store = new Sqlite(database);
    try {
      return work(store);
    } finally {
      store.close();
    }
  }

  /** Sends all the messages in one transaction. */
  function sendAll(bodies: readonly string[], mail: Mail = {}): void {
    const { team = 'dev', from = 'bob', to = 'sally', read, rowOnly } = mail;
    const at = mail.at ?? new Date().toISOString().replace(/\.\d+/, '');
    const messages = bodies.map((body) => ({ id: randomUUID(), team, from, to, body, at }));
    if (layout === 'jsonl') {
      const entries = messages.flatMap((message) => [
        { type: 'message_sent', ...message },
        ...(read
          ? [{ type: 'message_read', id: randomUUID(), msg_id: message.id, team, agent: to, at }]
          : []),
      ]);
      return appendFileSync(database, entries.map((entry) => `${JSON.stringify(entry)}\n`).join(''));
    }
    const steps =
      layout === 'messages' || rowOnly ? [SEND_ROW] : [SEND_ROW, SEND_EVENT, ...(read ? [READ_EVENT] : [])];
    sql((store) => {
      const statements = steps.map((step) => store.prepare(step));
      const write = store.transaction(() => {
        for (const message of messages)
          for (const statement of statements) statement.run({ ...message, readAt: read ? at : null });
      });
      write.immediate();
    });
  }

  /** Upgrades the store as agmsg does: adds a read event for each row, and leaves `read_at` alone. */
  function upgrade(): void {
    const marks = `INSERT INTO events (type, id, team, agent, msg_id, at)
      SELECT 'message_read', 'upgrade-' || id, team, to_agent, CAST(id AS TEXT), created_at FROM messages`;
    sql((store) => store.exec(EVENTS + marks));
  }

  const drivers = layout === 'per-team' ? { partition: 'per-team' } : undefined;
  const member = { registrations: [{ type: 'codex', project: home }] };
  writeJson(join(root, 'teams', 'dev', 'config.json'), { agents: { sally: member, bob: member }, drivers });
  mkdirSync(folder, { recursive: true });
  if (layout === 'jsonl') {
    writeJson(join(home, '.agents', 'agmsg', 'config.json'), { storage: 'jsonl' });
    writeFileSync(database, '');
  } else {
    sql((store) =>
      store.exec(`PRAGMA journal_mode = ${layout === 'per-team' ? 'DELETE' : 'WAL'};${MESSAGES}`),
    );
    if (layout === 'upgraded') sendAll(['From before the upgrade.'], { rowOnly: true });
    if (layout !== 'messages') upgrade();
  }

  const source = { kind: 'agmsg', team: 'dev', name: 'sally', database } as const;
  const send = (body: string, mail?: Mail) => sendAll([body], mail);
  return { home, root, database, source, send, sendAll, sql, upgrade };
}

function writeJson(file: string, value: unknown): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify(value));
}
