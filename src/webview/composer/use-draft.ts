import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useChat } from '../host/chat-context';
import type { TextEvent } from '../host/state';

export interface DraftState {
  readonly input: RefObject<HTMLTextAreaElement | null>;
  readonly text: string;
  /** Absent while the message box lacks the focus, or has a selection. */
  readonly caret?: number;
  /** `stored` is what the host keeps as the draft, if that is not the text itself. */
  readonly type: (text: string, stored?: string) => void;
  /** Sets text that the user did not type, such as a completion. */
  readonly replace: (text: string, caret: number, stored?: string) => void;
  /** Does not notify the host, which clears its own copy when it sends the message. */
  readonly clear: () => void;
  readonly readCaret: () => void;
}

type TypedText = { readonly draft: TextEvent; readonly text: string; readonly caret?: number };

/** The text and the caret of the message box. */
export function useDraft(draft: TextEvent): DraftState {
  const { request } = useChat();
  const input = useRef<HTMLTextAreaElement>(null);
  // Typed text is tied to the host draft that it started from, so a new draft from the host replaces it.
  const [typed, setTyped] = useState<TypedText>({ draft, text: draft.text });
  const [caret, setCaret] = useState<number>();

  useLayoutEffect(() => {
    if (typed.caret !== undefined) input.current?.setSelectionRange(typed.caret, typed.caret);
  }, [typed]);

  function readCaret(): void {
    const box = input.current;
    const hasCaret = box?.matches(':focus') && box.selectionStart === box.selectionEnd;
    setCaret(hasCaret ? box?.selectionEnd : undefined);
  }

  function change(text: string, at: number | undefined, stored = text): void {
    setTyped({ draft, text, caret: at });
    request({ type: 'draft', text: stored });
    if (at === undefined) readCaret();
    else setCaret(at);
  }

  const text = typed.draft === draft ? typed.text : draft.text;
  const type = (value: string, stored?: string): void => change(value, undefined, stored);
  const clear = (): void => setTyped({ draft, text: '' });
  const caretInText = caret && Math.min(caret, text.length);
  return { input, text, caret: caretInText, type, replace: change, clear, readCaret };
}
