import { Tokenizer, type MarkedExtension, type Tokens } from 'marked';
import { CJK_LETTERS, CJK_PUNCTUATION, trimWebAddress } from '../../shared/cjk';
import { parseLink } from '../../shared/file-links';
import { SPAN_MARK, unmaskLiterals } from './masked-spans';

/** A link to a file whose target has spaces or backslashes, which Markdown would refuse or unescape. */
const LOOSE_LINK =
  /^!?\[([^[\]\n]*)\]\((?=[^)]*[ \\])((?:[^()<>"\n]|\([^()\n]*\))+\.\w+(?:(?::|#L)\d[\dLC:-]*)?)\)/;

/** Does not parse HTML, so that `<T>` and `<div>` are ordinary text. */
class ReplyTokenizer extends Tokenizer {
  override html(): undefined {}
  override tag(): undefined {}

  override link(source: string): Tokens.Link | Tokens.Image | undefined {
    if (source[0] !== '[' && source[0] !== '!') return undefined;
    const [raw, text = '', target = ''] = LOOSE_LINK.exec(source) ?? [];
    // A comma means a call, as in `handlers[name](event, this.state)`.
    if (!raw || target.includes(', ')) return super.link(source);
    // Among forward slashes, a backslash is an escape after all.
    const href = target.includes('/') ? target.replace(/\\([ _()[\]])/g, '$1') : target;
    if (parseLink(unmaskLiterals(href))?.type !== 'openFile') return super.link(source);
    return { type: 'link', raw, href, text, tokens: this.lexer.inlineTokens(text) };
  }
}

declare function require(name: 'marked-cjk-friendly'): typeof import('marked-cjk-friendly');
let cjkRules: MarkedExtension['tokenizer'];

/** The bundler runs a required module on first use. This one builds large patterns, which would delay every chat. */
function cjk(): MarkedExtension['tokenizer'] {
  return (cjkRules ??= require('marked-cjk-friendly').default().tokenizer);
}

/** For text in which no space sets off emphasis or a web address. It costs `marked` its shortcuts. */
class UnspacedTokenizer extends ReplyTokenizer {
  override emStrong(source: string, masked: string, before?: string): Tokens.Em | Tokens.Strong | undefined {
    const token = source.startsWith('*') && cjk()?.emStrong?.call(this, source, masked, before);
    return isClosed(token) ? token : super.emStrong(source, masked, before);
  }

  override del(source: string, masked: string, before?: string): Tokens.Del | undefined {
    const token = cjk()?.del?.call(this, source, masked, before);
    return isClosed(token) ? token : super.del(source, masked, before);
  }

  override url(source: string): Tokens.Link | undefined {
    const link = super.url(source);
    return link && super.url(trimWebAddress(link.raw.split(SPAN_MARK, 1).join('')));
  }
}

/** The library also takes an opening delimiter for a closing one, as in `2*3 和 *中文*`. */
function isClosed<T extends { text: string }>(token: T | false | undefined): token is T {
  return token ? !/\s$/.test(token.text) : false;
}

const CJK_TEXT = new RegExp(String.raw`[${CJK_LETTERS}\u3000-\u303f\uff00-\uffef]`);
const ADDRESS_END = new RegExp(`[${CJK_PUNCTUATION}${SPAN_MARK}]`);

export function tokenizerFor(source: string): Tokenizer {
  const isUnspaced = CJK_TEXT.test(source) || (ADDRESS_END.test(source) && source.includes('://'));
  return isUnspaced ? new UnspacedTokenizer() : new ReplyTokenizer();
}
