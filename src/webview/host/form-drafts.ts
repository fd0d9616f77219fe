import { useLayoutEffect, useReducer } from 'preact/hooks';
import type { FormDraft, FormKey } from '../../shared/form-drafts';
import { useChat } from './chat-context';
import { onHostMessage } from './host';

/** By conversation and form. It is ahead of the host's copy while the user types. */
const drafts = new Map<string, FormDraft | undefined>();
const listeners = new Set<(id: string) => void>();

function put(id: string, draft: FormDraft | undefined): void {
  drafts.set(id, draft);
  for (const listener of listeners) listener(id);
}

onHostMessage((message) => {
  if (message.type === 'formDraft') put(`${message.conversationId} ${message.key}`, message.draft);
  if (message.type !== 'show') return;
  const prefix = `${message.conversation.state.id} `;
  for (const id of drafts.keys()) if (id.startsWith(prefix)) put(id, undefined);
  for (const [key, draft] of Object.entries(message.forms ?? {})) put(prefix + key, draft);
});

/** What has been entered in a form, in any view. Setting it to nothing discards it. */
export function useFormDraft(key: FormKey): readonly [FormDraft | undefined, (draft?: FormDraft) => void] {
  const chat = useChat();
  const id = `${chat.id} ${key}`;
  const [, render] = useReducer<number, void>((count) => count + 1, 0);
  useLayoutEffect(() => {
    const listener = (changedId: string): void => void (changedId === id && render());
    listeners.add(listener);
    return () => void listeners.delete(listener);
  }, [id]);

  function set(draft?: FormDraft): void {
    put(id, draft);
    chat.request({ type: 'formDraft', key, draft });
  }
  return [drafts.get(id), set];
}
