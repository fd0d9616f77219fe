import { isTurnActive } from '../../shared/conversation';
import { ExternalServerClient, type CodexServer, type ThreadHistory } from '../codex/protocol';
import type { CodexSetup } from '../codex/setup';
import {
  isInUseAgain,
  titleFromText,
  type Conversation,
  type ConversationRecord,
  type Conversations,
  type ConversationStore,
} from '../conversations';
import { isSameFolder } from '../platform/files/paths';
import type { FoundThread, ThreadQuery } from './choose-thread';
import { MANAGED_ENDPOINT } from './discovery';

const OWN_LOCATION = { endpoint: MANAGED_ENDPOINT, source: 'wheelhouse' };

export interface OwnThreadsParts {
  readonly store: ConversationStore;
  readonly conversations: Conversations;
  readonly server: CodexServer;
  readonly threadHistory: ThreadHistory;
  readonly hasOwner: (conversationId: string) => Promise<boolean>;
  readonly setup: CodexSetup;
  readonly notifyPeers: (conversationId: string) => Promise<unknown>;
}

/** Presents Wheelhouse's own conversations as threads that a message can be sent to. */
export class OwnThreads {
  constructor(private readonly parts: OwnThreadsParts) {}

  /** Searches the threads that Wheelhouse has opened. It starts Codex only for the id of an earlier version. */
  async find({ threadId, folder }: ThreadQuery): Promise<FoundThread[]> {
    const { store } = this.parts;
    const record = threadId ? await this.recordOf(threadId) : undefined;
    if (threadId) return this.toFoundThreads(record && !record.archived ? [record] : []);
    const folders = store.folders().filter((known) => isSameFolder(known, folder));
    return this.toFoundThreads(folders.flatMap((known) => store.inFolder(known)));
  }

  /** Searches all threads in our Codex home, whichever program wrote them. */
  async findInHome({ threadId, folder }: ThreadQuery): Promise<FoundThread[]> {
    const client = await this.client();
    const currentId = threadId && ((await this.recordOf(threadId))?.threadId ?? threadId);
    const stored = currentId ? [await client.readThread(currentId)] : await client.storedThreads(folder);
    return stored
      .filter((thread) => thread !== undefined)
      .map((thread) => ({ ...thread, title: titleFromText(thread.title), ...OWN_LOCATION, live: false }));
  }

  /** The ids of the threads that any Wheelhouse process has loaded. */
  async loadedThreadIds(): Promise<string[]> {
    const { store } = this.parts;
    const threads = await this.toFoundThreads(store.folders().flatMap((folder) => store.inFolder(folder)));
    return threads.filter(({ live }) => live).map(({ threadId }) => threadId);
  }

  async getOrAdoptConversation(threadId: string): Promise<Conversation> {
    const { conversations, threadHistory } = this.parts;
    const known = conversations.get((await this.recordOf(threadId))?.id ?? '');
    if (known) return known;
    const thread = await threadHistory.read(threadId);
    if (!thread) throw new Error(`Codex no longer has thread ${threadId}.`);
    const title = titleFromText(thread.title);
    return conversations.openFromHistory({ ...thread, id: threadId, title, activity: 'idle', unsent: 0 });
  }

  /** Whether a turn is running. With `turnId`, whether that particular turn is. */
  async isRunning({ id, state }: Conversation, threadId: string, turnId?: string): Promise<boolean> {
    const isOwnedAndBusy = isTurnActive(state.activity) && (await this.parts.hasOwner(id));
    if (isOwnedAndBusy && !turnId) return true;
    const [latest] = await (await this.client()).latestTurns(threadId, 1);
    return (isOwnedAndBusy || latest?.status === 'running') && latest?.id === (turnId ?? latest?.id);
  }

  /** Throws if no process could send a message. Resolves with whether its turn would outlive this process. */
  async prepareToSend({ id }: Conversation): Promise<boolean> {
    const { hasOwner, setup, server } = this.parts;
    if (await hasOwner(id)) return true;
    const { ready, banners } = await setup.settled();
    if (ready) return (await server.connection()).isShared;
    const { title = 'Codex is not ready', detail, code } = banners[0] ?? {};
    throw new Error([`${title}.`, detail, code].filter(Boolean).join(' '));
  }

  /** Resolves when the conversation's owner has processed its outbox, or has been notified to do so. */
  async flushOutbox(conversation: Conversation): Promise<void> {
    await Promise.all([this.parts.notifyPeers(conversation.id), conversation.settled()]);
  }

  /** Use this client only to read: a message to one of our conversations must go through its outbox. */
  async client(): Promise<ExternalServerClient> {
    return new ExternalServerClient(await this.parts.server.connection());
  }

  /** The id of an earlier version stands for its conversation, unless another program has gone on with it. */
  private async recordOf(threadId: string): Promise<ConversationRecord | undefined> {
    const { store, threadHistory } = this.parts;
    const record = store.byCurrentOrFormerThread(threadId);
    const [left] = record ? [] : store.versions.byThreads([threadId]);
    if (!left) return record;
    const thread = await threadHistory.read(threadId);
    return thread && isInUseAgain(thread, left) ? undefined : store.get(left.conversationId);
  }

  private async toFoundThreads(records: readonly ConversationRecord[]): Promise<FoundThread[]> {
    const threads = records.map(async ({ id, threadId, title, folder }) =>
      threadId ? { threadId, title, folder, ...OWN_LOCATION, live: await this.parts.hasOwner(id) } : [],
    );
    return (await Promise.all(threads)).flat();
  }
}
