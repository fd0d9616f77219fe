import { rm } from 'node:fs/promises';
import { isAtWork } from '../../shared/conversation';
import { messageOf } from '../../shared/errors';
import type { CodexServer } from '../codex/protocol/server';
import type { ThreadHistory } from '../codex/protocol/thread-history';
import { deleteThreads } from '../codex/protocol/thread-removal';
import type { ThreadTransfer } from '../codex/protocol/thread-transfer';
import type { Images } from '../chat/composer/images';
import type { Conversation } from '../conversations/conversation';
import type { Conversations } from '../conversations/conversations';
import { titleOfMessage } from '../conversations/message-text';
import type { Projects } from '../conversations/projects';
import { Emitter } from '../platform/events';
import { InputError } from '../platform/input-error';
import type { Peers } from '../platform/peers/peers';
import { Serial } from '../platform/serial';
import type { BinStore } from './bin-store';
import type { ConversationRecord, ConversationStore } from '../conversations/conversation-store';
import type { Dependents, Senders } from './dependents';
import type { OtherHomes } from './other-home';

export interface BinEntry {
  readonly id: string;
  readonly title: string;
  readonly project?: string;
  /** Epoch milliseconds. */
  readonly deletedAt: number;
  /** Codex has recorded no message of this conversation. */
  readonly isDraft: boolean;
}

/** `duplicate` means that the other home already has the conversation. It stays in the trash, as after `failed`. */
export interface Transferred {
  readonly id: string;
  readonly outcome: 'restored' | 'duplicate' | 'failed';
  /** Why it failed. */
  readonly reason?: string;
}

export interface BinParts {
  readonly home: string;
  readonly server: CodexServer;
  readonly threadHistory: ThreadHistory;
  readonly store: ConversationStore;
  readonly binStore: BinStore;
  readonly conversations: Conversations;
  readonly projects: Projects;
  readonly images: Images;
  readonly dependents: Dependents;
  readonly otherHomes: OtherHomes;
  readonly peers: Peers;
}

/** The UI's Recycle Bin. Deleting only archives and marks a conversation; nothing is lost before `empty`. */
export class RecycleBin {
  private readonly changed = new Emitter<{ readonly id: string; readonly isRestored: boolean }>();
  private readonly serial = new Serial();

  /** Fires when a conversation enters or leaves the trash, in this process or another. */
  readonly onChange = this.changed.event;

  constructor(private readonly parts: BinParts) {}

  /** The most recently deleted conversation comes first. */
  list(): BinEntry[] {
    return this.parts.store.deleted().map(({ id, title, draft, attachments, folder, deletedAt = 0 }) => ({
      id,
      deletedAt,
      title: title || titleOfMessage({ text: draft, attachments }) || 'Untitled',
      project: this.parts.projects.nameOf(folder),
      isDraft: title === '',
    }));
  }

  /** Returns what depends on the conversation. Throws if it cannot be deleted now. */
  async check(conversation: Conversation): Promise<Senders> {
    const record = this.parts.store.get(conversation.id);
    if (!record) throw new InputError('The conversation is empty, so there is nothing to delete.');
    conversation.resume();
    await conversation.settled();
    const { activity, pending } = conversation.state;
    if (isAtWork(activity))
      throw new InputError('Codex is replying. Stop the conversation before deleting it.');
    if (pending.length > 0)
      throw new InputError('The conversation has queued messages. Send or remove them before deleting it.');
    const senders = await this.parts.dependents.of(record, this.threadsOf(record));
    const run = senders.runs.find(({ driver }) => driver !== undefined);
    if (run)
      throw new InputError(`The gated run “${run.name}” is running in this conversation. Stop it first.`);
    return senders;
  }

  /** Moves the conversation to the trash, and pauses the monitors and schedules that send to it. */
  delete(conversation: Conversation): Promise<void> {
    return this.serial.run(async () => {
      const senders = await this.check(conversation);
      const record = this.parts.store.get(conversation.id);
      if (!record) return;
      if (record.title === '') await conversation.letGo();
      else if (!record.archived) await conversation.setArchived(true);
      this.parts.store.update(record, { archived: true, deletedAt: Date.now() });
      await this.parts.dependents.pause(senders);
      await this.announce(record.id);
    });
  }

  restore(id: string): Promise<void> {
    return this.serial.run(async () => {
      const { store, threadHistory } = this.parts;
      const record = this.require(id);
      if (record.threadId && record.title !== '') {
        const thread = await threadHistory.read(record.threadId);
        if (!thread) throw new Error('Codex no longer has its messages, so it stays in the recycle bin.');
        if (thread.archived) await threadHistory.setArchived(record.threadId, false);
      }
      store.update(record, { archived: false });
      await this.announce(id);
    });
  }

  /** Moves conversations to another Codex home. A failed move is in the results; an unusable home rejects. */
  restoreInto(ids: readonly string[], home: string): Promise<Transferred[]> {
    return this.serial.run(async () => {
      // Move sources before their forks, or a fork would copy its source too, which would then count as a duplicate.
      const records = ids
        .map((id) => this.require(id))
        .sort((a, b) => (a.threadId ?? '').localeCompare(b.threadId ?? ''));
      const results: Transferred[] = [];
      await this.parts.otherHomes.transfer(home, async (transfer) => {
        for (const record of records) results.push(await this.move(record, transfer, home));
      });
      await this.deleteThreads([]);
      return results;
    });
  }

  /** Deletes conversations for good. Resolves with those that stay because a fork outside `ids` needs them. */
  empty(ids: readonly string[]): Promise<BinEntry[]> {
    return this.serial.run(async () => {
      const records = this.parts.store.deleted().filter(({ id }) => ids.includes(id));
      const needed = await this.deleteThreads(records.flatMap((record) => this.threadsOf(record)));
      for (const record of records) if (!needed.includes(record.threadId ?? '')) await this.purge(record);
      return this.list().filter(({ id }) => ids.includes(id));
    });
  }

  hear(id: string): void {
    const { store, conversations } = this.parts;
    const record = store.get(id);
    if (record) conversations.get(id)?.resume();
    else conversations.forget(id);
    this.changed.fire({ id, isRestored: record?.archived === false });
  }

  private async move(
    record: ConversationRecord,
    transfer: ThreadTransfer,
    home: string,
  ): Promise<Transferred> {
    const { id, threadId, title } = record;
    if (!threadId || title === '')
      return { id, outcome: 'failed', reason: 'A draft can only be restored here.' };
    try {
      if (await transfer.isThere(threadId)) return { id, outcome: 'duplicate' };
      await transfer.copy(threadId, this.parts.binStore.leftBy(id));
    } catch (error) {
      return { id, outcome: 'failed', reason: `It could not be restored completely. ${messageOf(error)}` };
    }
    this.parts.binStore.moveTo(id, home);
    await this.announce(id);
    return { id, outcome: 'restored' };
  }

  /** Also deletes earlier orphaned threads. Resolves with the threads that a fork still needs. */
  private async deleteThreads(threadIds: readonly string[]): Promise<string[]> {
    const { server, binStore, threadHistory } = this.parts;
    const all = [...threadIds, ...binStore.leftovers()];
    // Skip a thread that another program has unarchived: it is in use again.
    const threads = await Promise.all(all.map((threadId) => threadHistory.read(threadId)));
    const doomed = threads.flatMap((thread) => (thread?.archived ? thread.threadId : []));
    const needed = await deleteThreads(await server.connection(), doomed);
    binStore.forgetThreads(all.filter((threadId) => !needed.includes(threadId)));
    return needed;
  }

  private async purge({ id, folder }: ConversationRecord): Promise<void> {
    const { binStore, projects, images } = this.parts;
    await images.dropWith(() => binStore.purge(id));
    await this.announce(id);
    // Check two folders: its own scratch folder from before it got a project, and its source's if it is a fork.
    for (const scratch of new Set([folder, projects.scratchFolder(id)])) {
      if (projects.nameOf(scratch) !== undefined || binStore.isFolderUsed(scratch)) continue;
      binStore.forgetFolder(scratch);
      await rm(scratch, { recursive: true, force: true });
    }
  }

  private async announce(conversationId: string): Promise<void> {
    const { peers, home } = this.parts;
    this.hear(conversationId);
    await peers.tellAll({ type: 'binChanged', home, conversationId });
  }

  private threadsOf({ id, threadId }: ConversationRecord): string[] {
    return [...(threadId ? [threadId] : []), ...this.parts.binStore.leftBy(id)];
  }

  private require(id: string): ConversationRecord {
    const record = this.parts.store.get(id);
    if (record?.deletedAt === undefined)
      throw new InputError('That conversation is no longer in the recycle bin.');
    return record;
  }
}
