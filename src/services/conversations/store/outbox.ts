import { randomUUID } from 'node:crypto';
import type { Attachment } from '../../../shared/attachments';
import { nextToSend, type Access, type PendingMessage, type SendMode } from '../../../shared/conversation';
import { textEditDraft } from '../../../shared/form-drafts';
import { isVersionId } from '../../../shared/history';
import type { MessageOrigin } from '../../../shared/transcript';
import type { Database } from '../../platform/database/database';
import { EARLIER_VERSION } from './error-messages';
import { FormDraftStore } from './form-draft-store';

export interface MessagePayload {
  readonly text: string;
  readonly attachments: readonly Attachment[];
  readonly origin?: MessageOrigin;
  /** What differs for the turn that this message starts. */
  readonly turn?: { readonly access?: Access; readonly outputSchema?: object };
}

/** Its id is the client id under which Codex records it. */
export interface OutboxEntry extends PendingMessage, MessagePayload {
  /** How often it was handed to Codex. Above zero, history may hold it already. */
  readonly attempts: number;
  /** The last finished turn before the first attempt, which bounds the search in history. */
  readonly afterTurnId?: string;
}

/** `editing` is not stored: it is `queued` with an open form, so that nothing but closing the form can release it. */
export type StoredState = Exclude<PendingMessage['state'], 'editing'>;

interface Row {
  id: string;
  payload: string;
  mode: SendMode;
  state: StoredState;
  error: string | null;
  attempts: number;
  after_turn_id: string | null;
}

const PENDING = "home = @home AND conversation_id = @conversationId AND state <> 'recorded'";
/** An entry that is being sent cannot be changed or taken back. */
const CHANGEABLE = `${PENDING} AND id = @id AND state <> 'sending'`;
/** The order in which they are both shown and sent. A steer passes the messages that wait for a turn of their own. */
const ORDER = "mode = 'steer' AND state = 'queued' DESC, position";
const FIRST = `(SELECT coalesce(min(position), 0) - 1 FROM outbox WHERE ${PENDING})`;
const LAST = `(SELECT coalesce(max(position), 0) + 1 FROM outbox WHERE ${PENDING})`;

export type OutboxReader = Pick<Outbox, 'pending' | 'pendingEntry' | 'payloadOf' | 'hasOutgoing'>;

/** The durable, ordered messages of one conversation. Methods that return a boolean say whether they applied. */
export class Outbox {
  private readonly forms: FormDraftStore;

  constructor(
    readonly database: Database,
    private readonly home: string,
    private readonly conversationId: string,
  ) {
    this.forms = new FormDraftStore(database, home, conversationId);
  }

  pending(): OutboxEntry[] {
    const sql = `SELECT * FROM outbox WHERE ${PENDING} ORDER BY ${ORDER}`;
    const entries = this.database.prepare<object, Row>(sql).all(this.scope()).map(toEntry);
    const edited = entries.length > 0 ? this.forms.subjects('queued') : [];
    return entries.map((entry) =>
      entry.state === 'queued' && edited.includes(entry.id) ? { ...entry, state: 'editing' } : entry,
    );
  }

  pendingEntry(id: string): OutboxEntry | undefined {
    return this.pending().find((entry) => entry.id === id);
  }

  /** Whether any message would go out without the user doing anything. */
  hasOutgoing(): boolean {
    const entries = this.pending();
    return nextToSend(entries) !== undefined || entries.some(({ state }) => state === 'sending');
  }

  /** Also finds a recorded entry, and one of the conversation that this was forked from. */
  payloadOf(id: string): MessagePayload | undefined {
    return this.database.selectJson<MessagePayload>('SELECT payload FROM outbox WHERE id = ?', id)[0];
  }

  add(payload: MessagePayload, mode: SendMode, place: 'first' | 'last' = 'last'): string {
    const id = randomUUID();
    this.insert(id, payload, mode, place === 'first' ? FIRST : LAST);
    return id;
  }

  /** Queues it under this id, unless it is being sent or is recorded already. */
  ensure(id: string, payload: MessagePayload, mode: SendMode): void {
    this.insert(id, payload, mode, LAST);
    this.run(`UPDATE outbox SET state = 'queued', error = NULL WHERE ${CHANGEABLE}`, { id });
  }

  /** Opens its form, unless that is open already. */
  beginEdit(id: string): boolean {
    return this.database.atomically(() => {
      const entry = this.pendingEntry(id);
      if (!entry || entry.state === 'sending') return false;
      const key = `queued:${id}` as const;
      this.forms.set(key, this.forms.get(key) ?? textEditDraft(entry.text, entry.text));
      return true;
    });
  }

  discardEdit(id: string): void {
    this.forms.remove(`queued:${id}`);
  }

  /** Also closes its form. */
  edit(id: string, payload: MessagePayload): boolean {
    const values = { id, payload: JSON.stringify(payload) };
    return this.database.atomically(() => {
      this.discardEdit(id);
      return this.run(`UPDATE outbox SET payload = @payload WHERE ${CHANGEABLE}`, values);
    });
  }

  remove(id: string): boolean {
    return this.run(`DELETE FROM outbox WHERE ${CHANGEABLE}`, { id });
  }

  /** Puts it ahead of the others, to steer a running turn. */
  expedite(id: string): boolean {
    const changes = `position = ${FIRST}, mode = 'steer', state = 'queued', error = NULL`;
    return this.run(`UPDATE outbox SET ${changes} WHERE ${CHANGEABLE}`, { id });
  }

  /** Keeps later steers from passing it. */
  makeSteer(id: string): void {
    this.run(`UPDATE outbox SET mode = 'steer' WHERE ${CHANGEABLE}`, { id });
  }

  /** Swaps it with the next waiting entry in that direction, if there is one. A steer that falls behind waits too. */
  move(id: string, direction: 'up' | 'down'): void {
    this.database.atomically(() => {
      const entries = this.pending().filter(({ state }) => state !== 'sending');
      const index = entries.findIndex((entry) => entry.id === id);
      const upper = direction === 'up' ? index - 1 : index;
      const [above, below] = [entries[upper], entries[upper + 1]];
      if (index < 0 || !above || !below) return;
      const mode = below.mode === 'steer' && below.state !== 'failed' ? above.mode : 'queue';
      for (const entry of entries.toSpliced(upper, 2, below, { ...above, mode })) {
        const values = { id: entry.id, mode: entry.mode };
        this.run(`UPDATE outbox SET position = ${LAST}, mode = @mode WHERE id = @id`, values);
      }
    });
  }

  /** The turn that a paused steer was meant for is over, so it keeps its place like any other message. */
  pause(id: string, from: 'queued' | 'sending'): void {
    const sql = "UPDATE outbox SET state = 'paused', mode = 'queue' WHERE id = @id AND state = @from";
    this.run(sql, { id, from });
  }

  /** Claims an entry for sending if it is still the next, and returns it as it is at that moment. */
  beginAttempt(id: string, afterTurnId: string | undefined): OutboxEntry | undefined {
    const sql = `
      UPDATE outbox
      SET state = 'sending', attempts = attempts + 1, after_turn_id = iif(attempts = 0, @afterTurnId, after_turn_id)
      WHERE id = @id AND state = 'queued' RETURNING *`;
    return this.database.atomically(() => {
      if (nextToSend(this.pending())?.id !== id) return undefined;
      const row = this.database.prepare<object, Row>(sql).get({ id, afterTurnId: afterTurnId ?? null });
      return row && toEntry(row);
    });
  }

  /** Does nothing to an entry that has left the state `from` meanwhile. */
  transition(id: string, from: StoredState, to: StoredState, error?: string): void {
    const sql = 'UPDATE outbox SET state = @to, error = @error WHERE id = @id AND state = @from';
    this.run(sql, { id, from, to, error: error ?? null });
  }

  transitionAll(from: StoredState, to: StoredState, error?: string): void {
    const sql = `UPDATE outbox SET state = @to, error = @error WHERE ${PENDING} AND state = @from`;
    this.run(sql, { from, to, error: error ?? null });
  }

  markRecorded(id: string): void {
    this.run("UPDATE outbox SET state = 'recorded', error = NULL WHERE id = @id", { id });
  }

  private insert(id: string, payload: MessagePayload, mode: SendMode, position: string): void {
    if (isVersionId(this.conversationId)) throw new Error(EARLIER_VERSION);
    this.run(
      `INSERT INTO outbox (id, home, conversation_id, position, origin, payload, mode, state)
       VALUES (@id, @home, @conversationId, ${position}, @origin, @payload, @mode, 'queued')
       ON CONFLICT (id) DO NOTHING`,
      { id, origin: payload.origin ? 'wheelhouse' : 'user', payload: JSON.stringify(payload), mode },
    );
  }

  private run(sql: string, values: object): boolean {
    return this.database.prepare(sql).run({ ...this.scope(), ...values }).changes > 0;
  }

  private scope(): object {
    return { home: this.home, conversationId: this.conversationId };
  }
}

function toEntry(row: Row): OutboxEntry {
  return {
    ...(JSON.parse(row.payload) as MessagePayload),
    id: row.id,
    mode: row.mode,
    state: row.state,
    error: row.error ?? undefined,
    attempts: row.attempts,
    afterTurnId: row.after_turn_id ?? undefined,
  };
}
