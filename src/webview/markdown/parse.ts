import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import { MaskedSpans } from './masked-spans';
import { tokenizerFor } from './tokenizers';

/** `unfinished` says that the source may end in the middle of its last line. */
export function parseMarkdown(source: string, definitions: string, unfinished: boolean): MarkedToken[] {
  const spans = new MaskedSpans();
  const masked = spans.mask(source, unfinished);
  const lexer = lexerFor(masked);
  if (definitions) lexer.blockTokens(spans.mask(definitions, false));
  lexer.inlineQueue = [];
  const tokens = lexer.blockTokens(masked);

  // Skip empty sources, since a table's last row is padded with empty cells.
  const last = unfinished ? lexer.inlineQueue.findLast(({ src }) => src) : undefined;
  if (last && masked.trimEnd().endsWith(last.src.slice(-1))) last.src = closeInline(last.src);
  for (const { src, tokens } of lexer.inlineQueue) lexer.inlineTokens(src, tokens);
  return spans.restore(tokens, parseInline) as MarkedToken[];
}

function parseInline(source: string): Token[] {
  const spans = new MaskedSpans();
  const masked = spans.mask(source, false);
  return spans.restore(lexerFor(masked).inlineTokens(masked), parseInline);
}

function lexerFor(source: string): Lexer {
  return new Lexer({ gfm: true, breaks: true, tokenizer: tokenizerFor(source) });
}

/** An item whose marker and beginning are in an earlier segment. */
export type ResumedItem = Tokens.ListItem & { resumed?: true };

/** Applies a segment's `listStarts` to its tokens. */
export function resumeLists(tokens: readonly Token[], [start, ...inner]: readonly number[] = []): void {
  const list = (tokens as MarkedToken[])[0];
  if (start === undefined || list?.type !== 'list') return;
  list.start = start;
  const item: ResumedItem | undefined = list.items[0];
  if (!item || inner.length === 0) return;
  item.resumed = true;
  item.tokens.shift();
  resumeLists(item.tokens, inner);
}

/** Closes unfinished inline code and bold text, and shows a half-written link as its label. */
export function closeInline(text: string): string {
  const outsideCode = text.replace(/(`+)[^`].*?\1|\\./gs, 'x');
  const [prose = '', openCode] = outsideCode.split(/(`+)/);
  const bold = prose.split(/\*\*(?=\S)|(?<=\S)\*\*/).length % 2 === 0 ? '**' : '';
  if (openCode) return (text.endsWith('`') ? text.replace(/`+$/, '').trimEnd() : text + openCode) + bold;

  const shown = text.replace(/(?<!\w)!?\[([^[\]]*)(\]\([^)]*)?$/, '$1');
  if (/(^|\s)\*+$/.test(shown)) return shown.replace(/\*+$/, '');
  return bold ? shown.replace(/\*$/, '') + bold : shown;
}
