import type { FormEntries } from './prompt-form';

/** What has been entered in one of the chat's forms and not submitted. The host stores it, as it does the draft. */
export interface FormDraft {
  readonly entries: FormEntries;
  /** The entries that hold the user's own words. They move to the message box if the form's subject goes away. */
  readonly typed: readonly string[];
}

/**
 * `queued` and `sent` edit a message, by its id or its turn's, and `plan` a proposed plan. `prompt` answers a question
 * or a form of Codex's.
 */
export type FormKind = 'queued' | 'sent' | 'plan' | 'prompt';
export type FormKey = 'goal' | `${FormKind}:${string}`;
export type FormDraftsByKey = Readonly<Partial<Record<FormKey, FormDraft>>>;

export function isFormKey(value: unknown): value is FormKey {
  return typeof value === 'string' && /^(goal|(queued|sent|plan|prompt):.{1,200})$/.test(value);
}

export function typedText({ entries, typed }: FormDraft): string {
  const texts = typed.map((name) => entries[name]);
  return texts.filter((text) => typeof text === 'string' && /\S/.test(text)).join('\n\n');
}

export function editedText({ entries }: FormDraft): string {
  return typeof entries.text === 'string' ? entries.text : '';
}

/** For a form whose entry `text` began as `original`. */
export function textEditDraft(text: string, original: string, others: FormEntries = {}): FormDraft {
  return { entries: { ...others, text }, typed: text === original ? [] : ['text'] };
}
