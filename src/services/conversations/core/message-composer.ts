import type { Attachment } from '../../../shared/attachments';
import type { SendMode } from '../../../shared/conversation';
import { isRefusedWrite } from '../../platform/database/storage-error';
import { Emitter } from '../../platform/events';
import { ARCHIVED } from '../store/error-messages';
import { checkMessage } from '../store/message-text';
import type { MessagePayload, Outbox } from '../store/outbox';
import type { StoredConversation } from '../store/stored-conversation';

const CONTINUE_TEXT = 'Continue from where you stopped.';

export interface DraftChange {
  readonly text: string;
  /** The view that made the change, and so has it already. */
  readonly source?: unknown;
  readonly byOtherWindow?: boolean;
}

/** What the user does to a conversation's draft and queue. It needs no Codex, and each step is stored at once. */
export class MessageComposer {
  private readonly draftChanged = new Emitter<DraftChange>();
  /** The draft, for as long as the database refuses it. */
  private unstored?: string;

  readonly onDraft = this.draftChanged.event;

  constructor(
    private readonly stored: StoredConversation,
    private readonly outbox: Outbox,
    private readonly onChanged: () => void,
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
    this.stored.update({ attachments });
    this.onChanged();
  }

  /** Adds a message to whatever the draft holds. */
  restoreToDraft({ text, attachments }: MessagePayload): void {
    if (!this.draft.includes(text)) this.setDraft([this.draft, text].filter(Boolean).join('\n\n'));
    this.attach(attachments);
  }

  detach(attachmentId: string): void {
    this.stored.update({
      attachments: this.stored.read().attachments.filter(({ id }) => id !== attachmentId),
    });
    this.onChanged();
  }

  /** Moves the draft into the outbox, in one step. Returns the entry's id. */
  send(text: string, mode: SendMode, source?: unknown): string {
    const { attachments, archived } = this.stored.read();
    if (archived) throw new Error(ARCHIVED);
    checkMessage({ text, attachments });
    let id = '';
    this.storeOrKeep(text, () =>
      this.stored.atomically(() => {
        id = this.outbox.add({ text, attachments }, mode);
        this.stored.update({ draft: '', attachments: [] });
      }),
    );
    this.draftChanged.fire({ text: '', source });
    this.onChanged();
    return id;
  }

  /** Sends text that was not typed into the draft, which stays as it is. Returns the entry's id. */
  sendText(text: string, mode: SendMode = 'steer'): string {
    const payload = { text, attachments: [] };
    checkMessage(payload);
    const id = this.outbox.add(payload, mode);
    this.onChanged();
    return id;
  }

  /** Sends a message ahead of those that wait. The draft stays as it is. */
  sendFirst(payload: MessagePayload): void {
    this.outbox.add(payload, 'queue', 'first');
    this.onChanged();
  }

  /** Asks Codex to go on with an interrupted turn, ahead of what was queued behind that turn. */
  sendContinue(): void {
    if (this.outbox.hasOutgoing()) return;
    this.outbox.add({ text: CONTINUE_TEXT, attachments: [] }, 'queue', 'first');
    this.resumeQueue();
  }

  /** Keeps a queued message, and those behind it, from going out while the user edits it. */
  setEditing(messageId: string, held: boolean): void {
    if (held) this.outbox.transition(messageId, 'queued', 'editing');
    else this.outbox.transition(messageId, 'editing', 'queued');
    this.onChanged();
  }

  edit(messageId: string, text: string): void {
    const payload = { attachments: [], ...this.outbox.payloadOf(messageId), text };
    checkMessage(payload);
    if (this.outbox.edit(messageId, payload)) return this.onChanged();
    this.restoreToDraft({ text, attachments: [] });
    throw new Error('That message went out before you saved. Your edit is in the message box.');
  }

  remove(messageId: string): void {
    if (!this.outbox.remove(messageId)) throw new Error('That message has already gone out.');
    this.onChanged();
  }

  move(messageId: string, direction: 'up' | 'down'): void {
    this.outbox.move(messageId, direction);
    this.onChanged();
  }

  sendNow(messageId: string): void {
    this.outbox.expedite(messageId);
    this.onChanged();
  }

  resumeQueue(): void {
    this.outbox.transitionAll('paused', 'queued');
    this.outbox.transitionAll('editing', 'queued');
    this.onChanged();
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
      if (!isWaiting) this.outbox.eventually(() => this.storeKept());
      throw error;
    }
  }

  private storeKept(): void {
    if (this.unstored === undefined) return;
    this.stored.update({ draft: this.unstored });
    this.unstored = undefined;
  }
}
