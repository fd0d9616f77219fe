import type { Turn } from '../../../shared/transcript';

export interface VisibleMessage {
  readonly role: 'user' | 'assistant';
  readonly text: string;
}

export interface VisibleTextLimits {
  readonly messages: number;
  /** Of one message. */
  readonly chars: number;
  /** Of all of them as JSON, in UTF-8, which is how Codex counts before it cuts. */
  readonly bytes: number;
}

const CUT = '\n[…]\n';

/** The latest messages and replies that fit, oldest first. No commands, output, reasoning or attachments. */
export function visibleText(turns: readonly Turn[], limits: VisibleTextLimits): VisibleMessage[] {
  const messages = turns
    .flatMap(({ items }) => items)
    .filter((item) => item.kind === 'user' || item.kind === 'reply')
    .filter(({ text }) => text.trim() !== '');
  const kept: VisibleMessage[] = [];
  for (const { kind, text } of messages.slice(-limits.messages).reverse()) {
    const role = kind === 'user' ? 'user' : 'assistant';
    let chars = limits.chars;
    const fits = (): boolean =>
      Buffer.byteLength(JSON.stringify([{ role, text: shorten(text, chars) }, ...kept])) <= limits.bytes;
    // The latest one is worth having at any length.
    while (kept.length === 0 && chars > 100 && !fits()) chars = Math.floor(chars * 0.8);
    if (!fits()) break;
    kept.unshift({ role, text: shorten(text, chars) });
  }
  return kept;
}

/** Keeps both ends, since a reply's conclusion is at its end. */
function shorten(text: string, chars: number): string {
  if (text.length <= chars) return text;
  const half = Math.floor((chars - CUT.length) / 2);
  return `${text.slice(0, half)}${CUT}${text.slice(-half)}`.toWellFormed();
}
