/** The earlier messages that Up and Down step through. */
export interface Recall {
  /** The draft that the box held, then the messages, newest first. */
  readonly originals: readonly string[];
  /** The same with the user's edits. */
  readonly texts: readonly string[];
  readonly index: number;
}

export function startRecall(draft: string, sent: readonly string[]): Recall {
  const originals = [draft, ...sent.filter((text) => text !== draft)];
  return { originals, texts: originals, index: 0 };
}

/** A positive step goes to older messages. It stops at either end. */
export function stepRecall(recall: Recall, step: number): Recall {
  return { ...recall, index: Math.max(0, Math.min(recall.index + step, recall.texts.length - 1)) };
}

export function editRecalled(recall: Recall, text: string): Recall {
  return { ...recall, texts: recall.texts.with(recall.index, text) };
}

/** What the host keeps as the draft: all that was typed and not sent, so that a reload or a switch loses none of it. */
export function textToStore(recall: Recall): string {
  return typedText(recall) || (recall.texts[recall.index] ?? '');
}

/** What was typed and is not in the box: the draft, and edits to other messages. */
export function textSetAside(recall: Recall): string {
  return typedText(editRecalled(recall, ''));
}

function typedText({ originals, texts }: Recall): string {
  return texts.filter((text, at) => /\S/.test(text) && (at === 0 || text !== originals[at])).join('\n\n');
}
