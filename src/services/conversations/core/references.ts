import type { ConversationAttachment } from '../../../shared/attachments';
import { MAX_CONTEXT_BYTES, type ThreadHistory } from '../../codex/protocol';
import type { FromPlatform } from '../../platform/platform';
import type { ConversationStore } from '../store/conversation-store';
import { visibleText } from '../transcript/visible-text';
import type { ComposedPayload } from './message-composer';

const RECENT_MESSAGES = 12;
const MESSAGE_CHARS = 8000;
const SHARED_BYTES = 48_000;
/** The most running conversations that a message lists. */
const MAX_RUNNING = 16;

export interface ReferenceSources extends FromPlatform<'readSettings'> {
  readonly threadHistory: ThreadHistory;
  readonly store: ConversationStore;
  readonly hasOwner: (conversationId: string) => Promise<boolean>;
}

/** What a message tells Codex of the active file, and of other conversations as they stand when it goes out. */
export class ConversationReferences {
  constructor(private readonly sources: ReferenceSources) {}

  /** Each entry is JSON, and is to be marked as untrusted. */
  async for(conversationId: string, { attachments, origin, activeFile }: ComposedPayload): Promise<string[]> {
    const attached = attachments.filter((attachment) => attachment.kind === 'conversation');
    const bytes = Math.min(MAX_CONTEXT_BYTES, SHARED_BYTES / attached.length);
    const entries = await Promise.all(attached.map((one) => this.recent(conversationId, one, bytes)));
    const running =
      !origin && this.sources.readSettings('chat').shareRunningConversations
        ? await this.running(conversationId)
        : [];
    if (running.length > 0) entries.push({ otherConversationsRunningNow: running });
    if (activeFile) entries.push({ activeFileInUsersEditor: activeFile });
    return entries.map((entry) => JSON.stringify(entry));
  }

  private async recent(ownId: string, attached: ConversationAttachment, bytes: number): Promise<object> {
    const { threadId, name: title, path: folder } = attached;
    const { turns } = await this.sources.threadHistory.turns(threadId, RECENT_MESSAGES);
    const outbox = this.sources.store.outboxOf(ownId);
    // Codex has each message with the text of its attachments.
    const typed = turns.map((turn) => ({
      ...turn,
      items: turn.items.map((item) =>
        item.kind === 'user'
          ? { ...item, text: outbox.payloadOf(item.clientId ?? '')?.text ?? item.text }
          : item,
      ),
    }));
    const recentMessages = visibleText(typed, { messages: RECENT_MESSAGES, chars: MESSAGE_CHARS, bytes });
    return { conversation: threadId, title, folder, recentMessages };
  }

  private async running(ownId: string): Promise<object[]> {
    const { store, hasOwner } = this.sources;
    const others = store.busy().filter(({ id }) => id !== ownId);
    const owned = await Promise.all(others.map(({ id }) => hasOwner(id)));
    return others
      .filter((_, index) => owned[index])
      .slice(0, MAX_RUNNING)
      .map(({ title, folder, activity }) => ({ title, folder, status: activity }));
  }
}
