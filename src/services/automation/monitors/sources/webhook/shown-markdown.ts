// Takes out of Markdown what GitHub does not show to the person who reads it.
import { Lexer, Tokenizer, type MarkedToken, type Token, type Tokens } from 'marked';

/** HTML reads `<?…>` and `<!…>` as comments too. */
const COMMENT = /<!--[^]*?(?:-->|$)|<[?!][^>]*>?/g;
const UNREADABLE = '(Left out, since its Markdown could not be read.)';

class PostTokenizer extends Tokenizer {
  private count = 0;

  // These hide nothing, and a long text that is full of their marks takes minutes.
  override emStrong(): undefined {}
  override del(): undefined {}

  /** The parser drops a second definition of a label without a token, so each gets a label of its own. */
  override def(source: string): Tokens.Def | undefined {
    const token = super.def(source);
    return token && this.lexer.tokens.links[token.tag] ? { ...token, tag: `]${this.count++}` } : token;
  }
}

/** Leaves out comments, link definitions, link titles and the descriptions of images. Code stays as it is. */
export function shownMarkdown(source: string): string {
  if (!/<[?!]|\[/.test(source)) return source;
  try {
    return new ShownText().of(new Lexer({ gfm: true, tokenizer: new PostTokenizer() }).lex(source));
  } catch {
    // Deep nesting overflows the stack.
    return UNREADABLE;
  }
}

class ShownText {
  /** A comment that its block of HTML leaves open hides the blocks after it. */
  private isInComment = false;

  of(tokens: readonly Token[]): string {
    return (tokens as MarkedToken[]).map((token) => this.ofToken(token)).join('');
  }

  private ofToken(token: MarkedToken): string {
    if (token.type === 'html') return this.ofHtml(token.raw);
    if (token.type === 'def') return '';
    if (token.type === 'list') return this.ofParent(token.raw, token.items);
    if (token.type === 'table') {
      const rows = [token.header, ...token.rows].map((row) => row.map(({ tokens }) => this.of(tokens)));
      return rows.map((cells) => `| ${cells.join(' | ')} |\n`).join('');
    }
    if (this.isInComment) return 'tokens' in token ? this.of(token.tokens ?? []) : '';
    if (token.type === 'image') return `![](${token.href})`;
    if (token.type === 'link' && token.raw.startsWith('['))
      return `[${this.of(token.tokens)}](${token.href})`;
    return 'tokens' in token && token.tokens ? this.ofParent(token.raw, token.tokens) : token.raw;
  }

  private ofHtml(raw: string): string {
    const html = this.isInComment ? `<!--${raw}` : raw;
    const last = html.match(COMMENT)?.at(-1) ?? '';
    this.isInComment = last.startsWith('<!--') && !last.endsWith('-->');
    return html.replace(COMMENT, '');
  }

  /** A quote or a list item of several lines loses its markers if something in it is left out. */
  private ofParent(raw: string, children: readonly Token[]): string {
    const [before, after] = [children.map((child) => child.raw).join(''), this.of(children)];
    if (before === after) return raw;
    const at = raw.lastIndexOf(before);
    return at < 0 ? `${after}\n` : raw.slice(0, at) + after + raw.slice(at + before.length);
  }
}
