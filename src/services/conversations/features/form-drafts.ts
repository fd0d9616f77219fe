import { isDeepStrictEqual } from 'node:util';
import { typedText, type FormDraft, type FormDraftsByKey, type FormKey } from '../../../shared/form-drafts';
import { Emitter } from '../../platform/events';
import type { MessageComposer } from '../core/message-composer';
import type { ConversationStateModel } from '../core/state-model';
import type { ThreadOwnership } from '../core/thread-ownership';
import type { FormDraftStore } from '../store/form-draft-store';
import type { StoredConversation } from '../store/stored-conversation';

export interface FormDraftChange {
  readonly key: FormKey;
  /** Absent once the form has closed. */
  readonly draft?: FormDraft;
  /** The view that made the change, and so has it already. */
  readonly source?: unknown;
}

/** What is typed into the chat's forms. Every view of every window shows the same, and none of it is ever sent. */
export class FormDrafts {
  private readonly changed = new Emitter<FormDraftChange>();
  private published: ReadonlyMap<FormKey, FormDraft>;

  readonly onChange = this.changed.event;

  constructor(
    private readonly stored: StoredConversation,
    private readonly state: ConversationStateModel,
    private readonly ownership: ThreadOwnership,
    private readonly composer: MessageComposer,
  ) {
    this.published = stored.forms.all();
    state.onChange(() => this.closeAbandoned());
    // The queue and a rewind open and close forms in their own transactions.
    state.onUpdate(() => this.publish());
  }

  get all(): FormDraftsByKey {
    return Object.fromEntries(this.stored.forms.all());
  }

  /** Without a draft, it discards the form. The edit of a queued message begins and ends in `MessageQueue`. */
  set(key: FormKey, draft: FormDraft | undefined, source?: unknown): void {
    const { forms, database } = this.stored;
    database.atomically(() => {
      if (!draft) return forms.remove(key);
      // A keystroke can arrive after another view has closed the form.
      if (key.startsWith('queued:') ? !forms.get(key) : this.isWithdrawnPrompt(key)) return;
      // A blank conversation has no row yet, and could not be opened again.
      if (key === 'goal') this.stored.update({});
      forms.set(key, draft);
    });
    this.publish(source);
  }

  /** For when another window has changed them. */
  reload(): void {
    this.fireChanges();
  }

  private closeAbandoned(): void {
    const { forms, outbox } = this.stored;
    const isAbandoned = (key: FormKey): boolean =>
      key.startsWith('queued:')
        ? !outbox.pending().some(({ id }) => key === `queued:${id}`)
        : this.isWithdrawnPrompt(key);
    const abandoned = [...forms.all().keys()].filter(isAbandoned);
    for (const key of abandoned) moveFormToComposer(key, forms, this.composer);
    if (abandoned.length > 0) this.publish();
  }

  /** The stored prompts count too: a window that has just opened the conversation does not show its owner's yet. */
  private isWithdrawnPrompt(key: FormKey): boolean {
    if (!key.startsWith('prompt:')) return false;
    const prompts = [...this.state.current.prompts, ...this.stored.read().prompts];
    return !prompts.some(({ id }) => key === `prompt:${id}`);
  }

  private publish(source?: unknown): void {
    if (this.fireChanges(source)) this.ownership.notifyPeers('draftChanged');
  }

  private fireChanges(source?: unknown): boolean {
    const [before, now] = [this.published, this.stored.forms.all()];
    this.published = now;
    const keys = [...new Set([...before.keys(), ...now.keys()])];
    const changedKeys = keys.filter((key) => !isDeepStrictEqual(before.get(key), now.get(key)));
    for (const key of changedKeys) this.changed.fire({ key, draft: now.get(key), source });
    return changedKeys.length > 0;
  }
}

/** Closes a form whose subject is gone. What was typed into it goes to the message box. */
export function moveFormToComposer(key: FormKey, forms: FormDraftStore, composer: MessageComposer): void {
  const draft = forms.get(key);
  const text = draft && typedText(draft);
  if (text) composer.restoreToDraft({ text, attachments: [] });
  forms.remove(key);
}
