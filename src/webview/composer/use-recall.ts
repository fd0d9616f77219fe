import { useLayoutEffect, useRef } from 'preact/hooks';
import { useChat } from '../host/chat-context';
import { onHostMessage } from '../host/host';
import type { TextEvent } from '../host/state';
import { isPlainKey } from '../controls/sending';
import { editRecalled, startRecall, stepRecall, textSetAside, textToStore, type Recall } from './recall';
import { useDraft, type DraftState } from './use-draft';

export interface RecallingDraft extends DraftState {
  /** Whether the host's draft is other than the text in the box. */
  readonly isSetAside: boolean;
  /** Returns whether the key stepped through earlier messages. */
  readonly handleArrow: (event: KeyboardEvent) => boolean;
}

/** The draft, in whose place Up shows earlier messages. After a send, all else that was typed returns to the box. */
export function useRecallingDraft(hostDraft: TextEvent): RecallingDraft {
  const { id, request } = useChat();
  const draft = useDraft(hostDraft);
  const recall = useRef<Recall | undefined>(undefined);
  /** The steps that were asked for while the messages were on their way. */
  const awaited = useRef(0);

  const shownDraft = useRef(hostDraft);
  if (shownDraft.current !== hostDraft) reset();
  shownDraft.current = hostDraft;

  function reset(): void {
    recall.current = undefined;
    awaited.current = 0;
  }

  function step(from: Recall, by: number): void {
    const next = (recall.current = stepRecall(from, by));
    const text = next.texts[next.index] ?? '';
    const box = draft.input.current;
    if (next.index === from.index || !box) return;
    // The caret goes where the same key takes another step.
    draft.replace(text, by > 0 && !fitsOneRow(box, text) ? 0 : text.length, textToStore(next));
  }

  /** Returns what the host should keep. */
  function edit(text: string): string {
    // With nothing set aside, the edited message becomes the draft.
    if (!recall.current || textSetAside(recall.current) === '') reset();
    recall.current &&= editRecalled(recall.current, text);
    return recall.current ? textToStore(recall.current) : text;
  }

  function clear(): void {
    const setAside = recall.current && textSetAside(recall.current);
    reset();
    if (setAside) draft.replace(setAside, setAside.length);
    else draft.clear();
  }

  function handleArrow(event: KeyboardEvent): boolean {
    const box = draft.input.current;
    const by = isPlainKey(event, 'ArrowUp') ? 1 : isPlainKey(event, 'ArrowDown') ? -1 : 0;
    if (!box || by === 0 || box.selectionStart !== box.selectionEnd) return false;
    // A held Up that reaches the top of the draft stops there.
    if (!recall.current?.index && awaited.current === 0 && (by < 0 || event.repeat)) return false;
    if (box.selectionStart !== (by > 0 ? 0 : box.value.length) && !fitsOneRow(box, box.value)) return false;
    if (recall.current) step(recall.current, by);
    else if ((awaited.current += by) === 1) request({ type: 'listSent' });
    return true;
  }

  useLayoutEffect(() =>
    onHostMessage((message) => {
      if (message.type !== 'sentMessages' || message.conversationId !== id || awaited.current === 0) return;
      const by = awaited.current;
      awaited.current = 0;
      step(startRecall(draft.text, message.texts), by);
    }),
  );

  return {
    ...draft,
    type: (text) => draft.type(text, edit(text)),
    replace: (text, caret) => draft.replace(text, caret, edit(text)),
    clear,
    isSetAside: recall.current !== undefined && textToStore(recall.current) !== draft.text,
    handleArrow,
  };
}

/** A long line wraps, and Up and Down then move the caret between its rows. */
function fitsOneRow(box: HTMLTextAreaElement, text: string): boolean {
  const canvas =
    text.length > 1000 || text.includes('\n') ? null : new OffscreenCanvas(0, 0).getContext('2d');
  if (!canvas) return false;
  const { fontSize, fontFamily, paddingLeft, paddingRight } = getComputedStyle(box);
  canvas.font = `${fontSize} ${fontFamily}`;
  return (
    canvas.measureText(text).width <= box.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight)
  );
}
