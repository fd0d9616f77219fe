import type { ActiveFile } from '../../../shared/composer';
import type { SendMode } from '../../../shared/conversation';
import { attachmentsFor, type DraftAttachment } from '../../../shared/mention-text';
import { isRefusedWrite } from '../../platform/database/storage-error';
import { Emitter } from '../../platform/events';
import { ARCHIVED } from '../store/error-messages';
import { checkMessage } from '../store/message-text';
import type { MessagePayload } from '../store/outbox';
import type { StoredConversation } from '../store/stored-conversation';
import type { MessageQueue } from './message-queue';
import type { ConversationStateModel } from './state-model';

const CONTINUE_TEXT = 'Continue from where you stopped.';

const TYPED_IN_FOLDER = `
  SELECT payload -> 'text' FROM outbox CROSS JOIN conversations ON conversations.id = conversation_id
  WHERE folder = ? AND deleted_at IS NULL AND origin = 'user' AND payload ->> 'generated' IS NULL
  ORDER BY outbox.rowid DESC LIMIT ?`;

export interface ComposedPayload extends MessagePayload {
  /** What the chip showed. It is no attachment, so titles and the transcript leave it out. */
  readonly activeFile?: ActiveFile;
  /** The user asked for the message, as with Continue, but did not type it. */
  readonly generated?: boolean;
}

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
  /** Attachments whose mention has left the draft. They return with it, as after an undo or a cut and paste. */
  private unmentioned: readonly DraftAttachment[] = [];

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
    const { attachments } = this.stored.read();
    const all = [...attachments, ...this.unmentioned];
    const kept = attachmentsFor(text, all);
    if (kept.length !== attachments.length || kept.some((one, index) => one !== attachments[index]))
      this.setAttachments(all);
  }

  reloadDraft(): void {
    this.draftChanged.fire({ text: this.draft, byOtherWindow: true });
  }

  attach(added: readonly DraftAttachment[]): void {
    if (added.length === 0) return;
    const byIdentity = new Map<string, DraftAttachment>();
    for (const attachment of [
      ...this.unmentioned,
      ...this.stored.read().attachments,
      ...added,
    ] as DraftAttachment[]) {
      const identity = JSON.stringify({ ...attachment, id: '', mentionedAs: undefined });
      const known = byIdentity.get(identity);
      // What was also attached without a mention does not depend on one.
      if (!known || known.mentionedAs !== undefined) byIdentity.set(identity, attachment);
    }
    // A mention stands for what was picked last.
    const all = [...byIdentity.values()].filter(
      (one) =>
        added.includes(one) ||
        !one.mentionedAs ||
        added.every(({ mentionedAs }) => mentionedAs !== one.mentionedAs),
    );
    checkMessage({ text: '', attachments: all });
    this.setAttachments(all);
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
  send(text: string, mode: SendMode, source?: unknown, activeFile?: ActiveFile): void {
    const { attachments: all, archived } = this.stored.read();
    if (archived) throw new Error(ARCHIVED);
    const attachments = attachmentsFor(text, all);
    const payload: ComposedPayload = { text, attachments, activeFile };
    checkMessage(payload);
    const write = (): void => {
      this.queue.add(payload, mode);
      this.stored.update({ draft: '', attachments: [] });
    };
    this.state.update(() => {
      this.storeOrKeep(text, () => this.stored.database.atomically(write));
      // These belong to a draft that was set aside for a recalled message, and that the view now puts back.
      this.unmentioned = all.filter((one) => !attachments.includes(one));
      this.draftChanged.fire({ text: '', source });
    });
  }

  /** Sends text that was not typed into the draft, which stays as it is. Returns the entry's id. */
  sendText(text: string, mode: SendMode = 'steer'): string {
    const payload: ComposedPayload = { text, attachments: [], generated: true };
    checkMessage(payload);
    return this.queue.add(payload, mode);
  }

  /** Sends a message ahead of those that wait. The draft stays as it is. */
  sendFirst(payload: ComposedPayload): void {
    this.queue.add(
      { ...payload, attachments: attachmentsFor(payload.text, payload.attachments) },
      'queue',
      'first',
    );
  }

  /** Asks Codex to continue an interrupted turn, ahead of what was queued behind that turn. */
  sendContinue(): void {
    if (this.queue.entries.hasOutgoing()) return;
    this.state.update(() => {
      this.sendFirst({ text: CONTINUE_TEXT, attachments: [], generated: true });
      this.queue.resume();
    });
  }

  edit(messageId: string, text: string): void {
    const queued = this.queue.entries.payloadOf(messageId);
    const payload = { ...queued, text, attachments: attachmentsFor(text, queued?.attachments ?? []) };
    checkMessage(payload);
    if (this.queue.edit(messageId, payload)) return;
    this.restoreToDraft({ text, attachments: [] });
    throw new Error('That message went out before you saved. Your edit is in the message box.');
  }

  remove(messageId: string): void {
    if (!this.queue.remove(messageId)) throw new Error('That message has already gone out.');
  }

  payloadOf(messageId = ''): ComposedPayload | undefined {
    return this.queue.entries.payloadOf(messageId);
  }

  /** The texts that the user last sent in any conversation of this folder, newest first. */
  typedInProject(limit: number): string[] {
    return this.stored.database.selectJson<string>(TYPED_IN_FOLDER, this.stored.read().folder, limit);
  }

  /** Hands the text and the attachments to another conversation's empty draft. */
  moveDraftTo(other: MessageComposer): void {
    const { attachments } = this.stored.read();
    if (this.draft === '' && attachments.length === 0) return;
    other.restoreToDraft({ text: this.draft, attachments });
    this.setAttachments([]);
    this.setDraft('');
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

  private setAttachments(all: readonly DraftAttachment[]): void {
    const attachments = attachmentsFor(this.draft, all);
    this.state.update(() => this.stored.update({ attachments }));
    this.unmentioned = all.filter((one) => !attachments.includes(one));
  }

  private storeKept(): void {
    if (this.unstored === undefined) return;
    this.stored.update({ draft: this.unstored });
    this.unstored = undefined;
  }
}
