import { parse } from './parse';

/** A browser lays a paragraph out whole, so a line of prose longer than this goes on as a new one. */
const LINE_CHARACTERS = 8000;
/** The text after a break must start with a letter, or it could pass for a list or a heading. */
const SENTENCE_START = /(?<=[.!?] |[。！？])\p{L}/gu;
/** In plain text: the start of a span that closes further on, or of data. */
const UNCLOSED = /`|\*\*|~~|[{[]"/;

/**
 * Where to break a very long line of prose: at the start of a sentence that is outside its links, code and emphasis.
 * It depends on the line's beginning alone, and so not on how much more of it has arrived.
 */
export function sentenceBreak(line: string): number | undefined {
  if (line.length <= LINE_CHARACTERS) return undefined;
  const head = line.slice(0, LINE_CHARACTERS);
  // Halfway, so that a span which is open there has had room to close.
  const from = LINE_CHARACTERS / 2;
  const starts = [...head.slice(from).matchAll(SENTENCE_START)].map(({ index }) => from + index);
  const [block] = starts.length > 0 && /^\S/.test(head) ? parse(head, '', false) : [];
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
