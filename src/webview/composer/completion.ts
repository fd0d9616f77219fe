import type { Attachment } from '../../shared/attachments';
import type { MentionCandidate } from '../../shared/composer';
import type { DraftAttachment } from '../../shared/mention-text';

/** The word that is being completed. `start` is the offset of its `/` or `@`, and `end` is the caret. */
export interface CompletionToken {
  readonly trigger: '/' | '@';
  readonly query: string;
  readonly start: number;
  readonly end: number;
}

/** Where a list was opened: the offset of its `/` or `@`, and the text after the caret. */
export interface CompletionAnchor {
  readonly start: number;
  readonly rest: string;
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

/**
 * The word that an edit completes. There is none for an edit inside a word, whose rest a pick would leave behind,
 * unless the word began as a `/` or `@` that was typed in front of that rest.
 */
export function tokenAfterEdit(
  text: string,
  caret: number,
  open?: CompletionAnchor,
): CompletionAnchor | undefined {
  const token = tokenAt(text, caret);
  if (!token) return undefined;
  const anchor = { start: token.start, rest: text.slice(caret) };
  const continues = open?.start === anchor.start && open.rest === anchor.rest;
  return continues || token.query === '' || !/^\S/.test(anchor.rest) ? anchor : undefined;
}

/**
 * Whether Enter should pick this first match, rather than send. A plain word such as `@test` or `@param` may just
 * end a sentence, so it picks neither a folder of that name nor something that merely has its letters.
 */
export function isLikelyPick(
  query: string,
  { label, isFolder }: { label: string; isFolder?: boolean },
): boolean {
  if (!/^\p{L}+[.,;:!?]?$/u.test(query)) return true;
  const [word, name] = [query.toLowerCase(), label.toLowerCase()];
  return name.includes(word) && !(isFolder && (name === word || name === `${word}s`));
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
export function mentionText(
  { mention, label, detail }: MentionCandidate,
  attached: readonly DraftAttachment[],
): string {
  if (mention.kind === 'skill') return '';
  const write = (name: string): string => (/\s/.test(name) ? `@“${name}”` : `@${name}`);
  const threadOf = (one: Attachment): string => (one.kind === 'conversation' ? one.threadId : '');
  const others = attached.filter((one) => one.path !== mention.path || threadOf(one) !== threadOf(mention));
  const isFree = (text: string): boolean => others.every(({ mentionedAs }) => mentionedAs !== text);
  // Two things of one name need texts of their own, or neither could be deleted alone.
  let text = write(label);
  if (!isFree(text) && mention.kind !== 'conversation') text = write(`${detail || '.'}/${label}`);
  for (let count = 2; !isFree(text); count++) text = write(`${label} (${count})`);
  return text;
}

/** Parses a whole message such as `/goal Make the tests pass`. */
export function parseSlashCommand(text: string): { name: string; argument: string } | undefined {
  const [, name, argument = ''] = /^\/([a-z]+)(?:\s(.*))?$/is.exec(text.trim()) ?? [];
  return name === undefined ? undefined : { name: name.toLowerCase(), argument: argument.trim() };
}
