import type { Attachment } from '../../../shared/attachments';
import type { SendMode } from '../../../shared/conversation';
import { isRefusedWrite } from '../../platform/database/storage-error';
import { Emitter } from '../../platform/events';
import { ARCHIVED } from '../store/error-messages';
import { checkMessage } from '../store/message-text';
import type { MessagePayload } from '../store/outbox';
import type { StoredConversation } from '../store/stored-conversation';
import type { MessageQueue } from './message-queue';
import type { ConversationStateModel } from './state-model';

const CONTINUE_TEXT = 'Continue from where you stopped.';

export interface DraftChange {
  readonly text: string;
  /** The view that made the change, and so has it already. */
  readonly source?: unknown;
  readonly byOtherWindow?: boolean;
}

/** The user's draft, and the messages that the user writes. It needs no Codex, and each step is stored at once. */
export class MessageComposer {
  private readonly draftChanged = new Emitter<DraftChange>();
  /** The draft, for as long as the database refuses it. */
  private unstored?: string;

  readonly onDraft = this.draftChanged.event;

  constructor(
    private readonly stored: StoredConversation,
    private readonly state: ConversationStateModel,
    private readonly queue: MessageQueue,
  ) {}

  get draft(): string {
    return this.unstored ?? this.stored.read().draft;
  }

  setDraft(text: string, source?: unknown): void {
    this.storeOrKeep(text, () => this.stored.update({ draft: text }));
    this.draftChanged.fire({ text, source });
  }

  reloadDraft(): void {
    this.draftChanged.fire({ text: this.draft, byOtherWindow: true });
  }

  attach(added: readonly Attachment[]): void {
    if (added.length === 0) return;
    const identity = (attachment: Attachment): string => JSON.stringify({ ...attachment, id: '' });
    const all = [...this.stored.read().attachments, ...added];
    const attachments = [...new Map(all.map((attachment) => [identity(attachment), attachment])).values()];
    checkMessage({ text: '', attachments });
    this.state.update(() => this.stored.update({ attachments }));
  }

  /** Adds a message to whatever the draft holds. */
  restoreToDraft({ text, attachments }: MessagePayload): void {
    if (!this.draft.includes(text)) this.setDraft([this.draft, text].filter(Boolean).join('\n\n'));
    this.attach(attachments);
  }

  detach(attachmentId: string): void {
    const attachments = this.stored.read().attachments.filter(({ id }) => id !== attachmentId);
    this.state.update(() => this.stored.update({ attachments }));
  }

  /** Moves the draft into the outbox, in one transaction. */
  send(text: string, mode: SendMode, source?: unknown): void {
    const { attachments, archived } = this.stored.read();
    if (archived) throw new Error(ARCHIVED);
    checkMessage({ text, attachments });
    const write = (): void => {
      this.queue.add({ text, attachments }, mode);
      this.stored.update({ draft: '', attachments: [] });
    };
    this.state.update(() => {
      this.storeOrKeep(text, () => this.stored.database.atomically(write));
      this.draftChanged.fire({ text: '', source });
    });
  }

  /** Sends text that was not typed into the draft, which stays as it is. Returns the entry's id. */
  sendText(text: string, mode: SendMode = 'steer'): string {
    const payload = { text, attachments: [] };
    checkMessage(payload);
    return this.queue.add(payload, mode);
  }

  /** Sends a message ahead of those that wait. The draft stays as it is. */
  sendFirst(payload: MessagePayload): void {
    this.queue.add(payload, 'queue', 'first');
  }

  /** Asks Codex to continue an interrupted turn, ahead of what was queued behind that turn. */
  sendContinue(): void {
    if (this.queue.entries.hasOutgoing()) return;
    this.state.update(() => {
      this.sendFirst({ text: CONTINUE_TEXT, attachments: [] });
      this.queue.resume();
    });
  }

  edit(messageId: string, text: string): void {
    const payload = { attachments: [], ...this.queue.entries.payloadOf(messageId), text };
    checkMessage(payload);
    if (this.queue.edit(messageId, payload)) return;
    this.restoreToDraft({ text, attachments: [] });
    throw new Error('That message went out before you saved. Your edit is in the message box.');
  }

  remove(messageId: string): void {
    if (!this.queue.remove(messageId)) throw new Error('That message has already gone out.');
  }

  /** If the write is refused, `text` is the draft, and is stored as soon as it can be. */
  private storeOrKeep(text: string, write: () => void): void {
    try {
      write();
      this.unstored = undefined;
    } catch (error) {
      if (!isRefusedWrite(error)) throw error;
      const isWaiting = this.unstored !== undefined;
      this.unstored = text;
      if (!isWaiting) this.stored.database.writeOrDefer(() => this.storeKept());
      throw error;
    }
  }

  private storeKept(): void {
    if (this.unstored === undefined) return;
    this.stored.update({ draft: this.unstored });
    this.unstored = undefined;
  }
}
