import { isAtWork } from '../../shared/conversation';
import { Guest } from '../codex/protocol/guest';
import type { CodexServer } from '../codex/protocol/server';
import type { ThreadHistory } from '../codex/protocol/thread-history';
import type { Conversation } from '../conversations/conversation';
import type { Conversations } from '../conversations/conversations';
import { titleOf } from '../conversations/message-text';
import type { CodexSetup } from '../codex/setup/codex-setup';
import type { ConversationRecord, ConversationStore } from '../conversations/conversation-store';
import type { FoundThread, Wanted } from './choice';
import { MANAGED } from './discovery';
import { isSameFolder } from './same-folder';

const OURS = { endpoint: MANAGED, source: 'wheelhouse' };

export interface OwnParts {
  readonly store: ConversationStore;
  readonly conversations: Conversations;
  readonly server: CodexServer;
  readonly threadHistory: ThreadHistory;
  readonly isHeld: (conversationId: string) => Promise<boolean>;
  readonly setup: CodexSetup;
  readonly tellOthers: (conversationId: string) => Promise<unknown>;
}

/** Presents Wheelhouse's own conversations as threads that a message can be sent to. */
export class OwnThreads {
  constructor(private readonly parts: OwnParts) {}

  /** Searches the threads that Wheelhouse has opened. It does not start Codex. */
  find({ threadId, folder }: Wanted): Promise<FoundThread[]> {
    const { store } = this.parts;
    const reached = threadId ? store.reachedBy(threadId) : undefined;
    if (threadId) return this.describe(reached && !reached.archived ? [reached] : []);
    const folders = store.folders().filter((known) => isSameFolder(known, folder));
    return this.describe(folders.flatMap((known) => store.inFolder(known)));
  }

  /** Searches all threads in our Codex home, whichever program wrote them. */
  async findInHome({ threadId, folder }: Wanted): Promise<FoundThread[]> {
    const guest = await this.guest();
    const stored = threadId ? [await guest.thread(threadId)] : await guest.stored(folder);
    return stored
      .filter((thread) => thread !== undefined)
      .map((thread) => ({ ...thread, title: titleOf(thread.title), ...OURS, live: false }));
  }

  /** The ids of the threads that any Wheelhouse process has loaded. */
  async held(): Promise<string[]> {
    const { store } = this.parts;
    const threads = await this.describe(store.folders().flatMap((folder) => store.inFolder(folder)));
    return threads.filter(({ live }) => live).map(({ threadId }) => threadId);
  }

  async conversationOf(threadId: string): Promise<Conversation> {
    const { store, conversations, threadHistory } = this.parts;
    const known = conversations.get(store.reachedBy(threadId)?.id ?? '');
    if (known) return known;
    const thread = await threadHistory.read(threadId);
    if (!thread) throw new Error(`Codex no longer has thread ${threadId}.`);
    const title = titleOf(thread.title);
    return conversations.adopt({ ...thread, id: threadId, title, activity: 'idle', unsent: 0 });
  }

  /** Whether a turn is running. With `turnId`, whether that particular turn is. */
  async isRunning({ id, state }: Conversation, threadId: string, turnId?: string): Promise<boolean> {
    const isHeldAtWork = isAtWork(state.activity) && (await this.parts.isHeld(id));
    if (isHeldAtWork && !turnId) return true;
    const [latest] = await (await this.guest()).latestTurns(threadId, 1);
    return (isHeldAtWork || latest?.status === 'running') && latest?.id === (turnId ?? latest?.id);
  }

  /** Throws if no process could send a message. Resolves with whether its turn would outlive this process. */
  async prepare({ id }: Conversation): Promise<boolean> {
    const { isHeld, setup, server } = this.parts;
    if (await isHeld(id)) return true;
    const { ready, banners } = await setup.settled();
    if (ready) return (await server.connection()).isShared;
    const { title = 'Codex is not ready', detail, code } = banners[0] ?? {};
    throw new Error([`${title}.`, detail, code].filter(Boolean).join(' '));
  }

  /** Resolves when the conversation's owner has processed its outbox, or has been notified to do so. */
  async handOn(conversation: Conversation): Promise<void> {
    await Promise.all([this.parts.tellOthers(conversation.id), conversation.settled()]);
  }

  /** Use this client only to read: a message to one of our conversations must go through its outbox. */
  async guest(): Promise<Guest> {
    return new Guest(await this.parts.server.connection());
  }

  private async describe(records: readonly ConversationRecord[]): Promise<FoundThread[]> {
    const threads = records.map(async ({ id, threadId, title, folder }) =>
      threadId ? { threadId, title, folder, ...OURS, live: await this.parts.isHeld(id) } : [],
    );
    return (await Promise.all(threads)).flat();
  }
}
