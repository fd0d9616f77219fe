import { useLayoutEffect, useState } from 'preact/hooks';
import type { FormEntries } from '../../shared/prompt-form';
import { useChat } from '../host/chat-context';
import { savedState, saveState } from '../host/host';

/** A form's entries. Those that `toSaved` returns survive a reload of the page. */
export function useFormEntries(
  promptId: string,
  toSaved: (entries: FormEntries) => FormEntries = (entries) => entries,
): readonly [FormEntries, (change: FormEntries) => void] {
  const key = `${useChat().id} ${promptId}`;
  const [entries, setEntries] = useState<FormEntries>(() => {
    const { form } = savedState();
    return form?.key === key ? form.entries : {};
  });
  useLayoutEffect(() => saveState({ form: { key, entries: toSaved(entries) } }), [key, entries]);
  return [entries, (change) => setEntries((current) => ({ ...current, ...change }))];
}
