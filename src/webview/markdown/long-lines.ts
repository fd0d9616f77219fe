import { parseMarkdown } from './parse';

/** A browser lays out a whole paragraph at once, so a longer line of prose is split into paragraphs. */
const LINE_CHARACTERS = 8000;
/** The text after a break must start with a letter, or it could be parsed as a list or a heading. */
const SENTENCE_START = /(?<=[.!?] |[。！？])\p{L}/gu;
/** Matches the start of code, emphasis, JSON or a marker that the parser left as text because it closes later. */
const UNCLOSED = /`|\*\*|~~|[{[=]"/;

/**
 * Finds where to break a very long line of prose: at the start of a sentence outside links, code and emphasis.
 * The result depends only on the line's beginning, so it does not change as more text arrives.
 */
export function findSentenceBreak(line: string): number | undefined {
  if (line.length <= LINE_CHARACTERS) return undefined;
  const head = line.slice(0, LINE_CHARACTERS);
  // Search from halfway, so that a span that is open there has room to close within `head`.
  const from = LINE_CHARACTERS / 2;
  const starts = [...head.slice(from).matchAll(SENTENCE_START)].map(({ index }) => from + index);
  const [block] = starts.length > 0 && /^\S/.test(head) ? parseMarkdown(head, '', false) : [];
  if (block?.type !== 'paragraph') return undefined;

  let end = 0;
  for (const { type, raw } of block.tokens) {
    const begin = end;
    end += raw.length;
    if (type !== 'text') continue;
    const start = starts.find((index) => index >= begin && index < end);
    if (UNCLOSED.test(head.slice(begin, start ?? end))) return undefined;
    if (start !== undefined) return start;
  }
  return undefined;
}
