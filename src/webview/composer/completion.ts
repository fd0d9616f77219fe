import type { MentionCandidate } from '../../shared/composer';

/** The word that is being completed. `start` is the offset of its `/` or `@`, and `end` is the caret. */
export interface CompletionToken {
  readonly trigger: '/' | '@';
  readonly query: string;
  readonly start: number;
  readonly end: number;
}

const MAX_QUERY_CHARS = 200;

/** A `/` counts only at the start of the message, and an `@` only at the start of a word. */
export function tokenAt(text: string, caret: number): CompletionToken | undefined {
  const from = Math.max(0, caret - MAX_QUERY_CHARS);
  const before = text.slice(from, caret);
  const word = /\S*$/.exec(before)?.[0] ?? '';
  const start = caret - word.length;
  if (from > 0 && start === from) return undefined;
  const token = { query: word.slice(1), start, end: caret };
  if (word.startsWith('@')) return { ...token, trigger: '@' };
  return start === 0 && /^\/[^/]*$/.test(word) ? { ...token, trigger: '/' } : undefined;
}

/** Ranks exact matches first, then prefix matches, then substring matches. */
export function filterByLabel<T extends { readonly label: string }>(all: readonly T[], query: string): T[] {
  const wanted = query.toLowerCase();
  const rank = ({ label }: T): number => {
    const name = label.toLowerCase();
    return name === wanted ? 0 : name.startsWith(wanted) ? 1 : name.includes(wanted) ? 2 : -1;
  };
  return all.filter((one) => rank(one) >= 0).sort((a, b) => rank(a) - rank(b));
}

/** Replaces the token in `text`. */
export function applyCompletion(
  text: string,
  { start, end }: CompletionToken,
  replacement: string,
): { text: string; caret: number } {
  const head = text.slice(0, start) + (replacement && `${replacement} `);
  return { text: head + text.slice(end).replace(/^ /, ''), caret: head.length };
}

/** The text to insert for a mention. A skill inserts none, and shows only as a chip. */
export function mentionText({ mention, label }: MentionCandidate): string {
  if (mention.kind === 'skill') return '';
  return /\s/.test(label) ? `@“${label}”` : `@${label}`;
}

/** Parses a whole message such as `/goal Make the tests pass`. */
export function parseSlashCommand(text: string): { name: string; argument: string } | undefined {
  const [, name, argument = ''] = /^\/([a-z]+)(?:\s(.*))?$/is.exec(text.trim()) ?? [];
  return name === undefined ? undefined : { name: name.toLowerCase(), argument: argument.trim() };
}
