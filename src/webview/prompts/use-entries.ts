import { useLayoutEffect, useState } from 'preact/hooks';
import { useChat } from '../host/chat-context';
import { type Entries, savedState, saveState } from '../host/host';

/** A form's entries. Those that `toSaved` returns survive a reload of the page. */
export function useEntries(
  promptId: string,
  keep: (entries: Entries) => Entries = (entries) => entries,
): readonly [Entries, (change: Entries) => void] {
  const key = `${useChat().id} ${promptId}`;
  const [entries, setEntries] = useState<Entries>(() => {
    const { form } = savedState();
    return form?.key === key ? form.entries : {};
  });
  useLayoutEffect(() => saveState({ form: { key, entries: keep(entries) } }), [key, entries]);
  return [entries, (change) => setEntries((current) => ({ ...current, ...change }))];
}
