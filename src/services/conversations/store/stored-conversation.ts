import type { Database } from '../../platform/database/database';
import type { ConversationRecord, ConversationStore } from './conversation-store';

/** One conversation's row. Other windows write it too, so nothing is cached. A blank conversation has no row. */
export class StoredConversation {
  constructor(
    private readonly store: ConversationStore,
    private readonly initial: ConversationRecord,
  ) {}

  get id(): string {
    return this.initial.id;
  }

  get database(): Database {
    return this.store.database;
  }

  read(): ConversationRecord {
    return this.store.get(this.id) ?? this.initial;
  }

  update(changes: Partial<Omit<ConversationRecord, 'activity' | 'prompts'>>): void {
    this.store.update(this.initial, changes);
  }

  moveTo(threadId: string): void {
    this.store.moveTo(this.read(), threadId);
  }

  /** Only the state model calls it. */
  setActivity(activity: ConversationRecord['activity'], prompts: ConversationRecord['prompts']): void {
    this.store.update(this.initial, { activity, prompts });
  }
}
