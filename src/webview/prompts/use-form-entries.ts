import { useState } from 'preact/hooks';
import type { FormEntries } from '../../shared/prompt-form';
import { useFormDraft } from '../host/form-drafts';
import { splitSecrets } from './form-values';

/** A prompt's entries. `typed` names those that take free text. The `secret` ones stay in this page. */
export function useFormEntries(
  promptId: string,
  typed: readonly string[],
  secret: readonly string[] = [],
): readonly [FormEntries, (change: FormEntries) => void] {
  const [draft, setDraft] = useFormDraft(`prompt:${promptId}`);
  const [secrets, setSecrets] = useState<FormEntries>({});
  const entries = { ...draft?.entries, ...secrets };

  function change(changed: FormEntries): void {
    const { kept, withheld } = splitSecrets({ ...entries, ...changed }, secret);
    setSecrets(withheld);
    setDraft({ entries: kept, typed: typed.filter((name) => Object.hasOwn(kept, name)) });
  }
  return [entries, change];
}
