import type { Database } from '../../platform/database/database';
import type { ConversationRecord, ConversationStore } from './conversation-store';
import type { FormDraftStore } from './form-draft-store';
import type { Outbox, OutboxReader } from './outbox';

/** One conversation's row. Other windows write it too, so nothing is cached. A blank conversation has no row. */
export class StoredConversation {
  readonly id: string;
  readonly database: Database;
  readonly outbox: OutboxReader;
  readonly forms: FormDraftStore;

  constructor(
    private readonly store: ConversationStore,
    private readonly initial: ConversationRecord,
  ) {
    this.id = initial.id;
    this.database = store.database;
    this.outbox = store.outboxOf(initial.id);
    this.forms = store.formsOf(initial.id);
  }

  /** Only for the conversation's `MessageQueue`. */
  writableOutbox(): Outbox {
    return this.store.outboxOf(this.id);
  }

  read(): ConversationRecord {
    return this.store.get(this.id) ?? this.initial;
  }

  update(changes: Partial<Omit<ConversationRecord, 'activity' | 'prompts' | 'retry'>>): void {
    this.store.update(this.initial, changes);
  }

  moveTo(threadId: string): void {
    this.store.moveTo(this.read(), threadId);
  }

  /** Only the state model calls it. */
  setActivity(
    activity: ConversationRecord['activity'],
    prompts: ConversationRecord['prompts'],
    retry?: ConversationRecord['retry'],
  ): void {
    this.store.update(this.initial, { activity, prompts, retry });
  }
}
