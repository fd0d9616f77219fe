import { isVersionId, type VersionCause } from '../../../shared/history';
import type { Database } from '../../platform/database/database';
import type { ConversationRecord, ConversationStore, ThreadLabels } from './conversation-store';
import { EARLIER_VERSION } from './error-messages';
import type { FormDraftStore } from './form-draft-store';
import type { Outbox, OutboxReader } from './outbox';

/** One conversation's row. Other windows write it too, so nothing is cached. A blank one or a version has no row. */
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

  update(
    changes: Partial<Omit<ConversationRecord, 'activity' | 'prompts' | 'retry'>>,
    cause?: VersionCause,
  ): void {
    this.requireWritable();
    this.store.update(this.initial, changes, cause);
  }

  requireWritable(): void {
    if (isVersionId(this.id)) throw new Error(EARLIER_VERSION);
  }

  moveTo(threadId: string, labels?: ThreadLabels): void {
    this.store.moveTo(this.read(), threadId, labels);
  }

  get hasVersions(): boolean {
    return this.store.versions.versionsOf([this.id]).length > 0;
  }

  /** Whether the thread has become a conversation of its own. */
  isThreadTaken(threadId: string): boolean {
    return this.store.byThreads([threadId]).some(({ id }) => id !== this.id);
  }

  /** Only the state model calls it. */
  setActivity(
    activity: ConversationRecord['activity'],
    prompts: ConversationRecord['prompts'],
    retry?: ConversationRecord['retry'],
  ): void {
    this.requireWritable();
    this.store.update(this.initial, { activity, prompts, retry });
  }
}
