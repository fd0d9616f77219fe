import { Lexer, Tokenizer, type MarkedToken, type Token, type Tokens } from 'marked';
import { parseLink } from '../../shared/file-links';

/** A link to a file whose target has spaces or backslashes, which Markdown would refuse or unescape. */
const LOOSE_LINK =
  /^!?\[([^[\]\n]*)\]\((?=[^)]*[ \\])((?:[^()<>"\n]|\([^()\n]*\))+\.\w+(?:(?::|#L)\d[\dLC:-]*)?)\)/;

/** Does not parse HTML, so that `<T>` and `<div>` are ordinary text. */
class ReplyTokenizer extends Tokenizer {
  override html(): undefined {}
  override tag(): undefined {}

  override link(source: string): Tokens.Link | Tokens.Image | undefined {
    const [raw, text = '', href = ''] = LOOSE_LINK.exec(source) ?? [];
    // A comma means a call, as in `handlers[name](event, this.state)`.
    if (!raw || href.includes(', ') || parseLink(href)?.type !== 'openFile') return super.link(source);
    return { type: 'link', raw, href, text, tokens: this.lexer.inlineTokens(text) };
  }
}

/** `unfinished` says that the source may end in the middle of its last line. */
export function parseMarkdown(source: string, definitions: string, unfinished: boolean): MarkedToken[] {
  const lexer = new Lexer({ gfm: true, breaks: true, tokenizer: new ReplyTokenizer() });
  lexer.blockTokens(definitions);
  lexer.inlineQueue = [];
  const tokens = lexer.blockTokens(source);

  // Skip empty sources, since a table's last row is padded with empty cells.
  const last = unfinished ? lexer.inlineQueue.findLast(({ src }) => src) : undefined;
  if (last && source.trimEnd().endsWith(last.src.slice(-1))) last.src = closeInline(last.src);
  for (const { src, tokens } of lexer.inlineQueue) lexer.inlineTokens(src, tokens);
  return tokens as MarkedToken[];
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
