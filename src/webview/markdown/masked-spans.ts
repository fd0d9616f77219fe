// Markdown would garble formulas, markers and paths. So they are masked before parsing, and put back in the tokens.
import type { MarkedToken, Token, Tokens } from 'marked';
import { WINDOWS_PATH } from '../../shared/file-links';
import { proseReplacer, type ProseReplacement } from '../../shared/prose-replacer';
import {
  isPartialMarker,
  MARKER_START,
  needsSpaceBefore,
  readMarker,
  type ReplyMarker,
} from '../../shared/reply-markers';
import { FORMULA_START, readFormula, type FormulaSource } from './formulas';

export type FormulaToken = FormulaSource & { readonly type: 'formula' };

export interface CommentToken {
  readonly type: 'comment';
  readonly raw: string;
  readonly title: Token[];
  readonly location: Token[];
  readonly body: Token[];
}

export type ReplyToken =
  | MarkedToken
  | FormulaToken
  | CommentToken
  | { readonly type: 'marker'; readonly raw: string; readonly tokens: Token[] };

type Span = FormulaToken | (ReplyMarker & { readonly raw: string; readonly spaced: boolean });

/** A span's number stands between two of these. It is a symbol, so emphasis treats it like the span's own edges. */
export const SPAN_MARK = '\uFFFC';
const PLACEHOLDER = /\uFFFC(\d+)\uFFFC/g;
/** Each of these characters is masked as one of Unicode's noncharacters, which exist for such internal use. */
const LITERALS = '\\_~*';
const FIRST_MASK = 0xfdd0;

const NAME = String.raw`[\p{L}\p{N}_.@-]`;
const LITERAL_TEXT = [
  WINDOWS_PATH,
  // The backslashes of a relative Windows path: `src\.env`, `app\(auth)\a.ts`, `src\_b\a.ts`, `a\b\_c`, `.\_d`.
  String.raw`\\(?<=[\p{L}\p{N}_.%~)\]]\\)(?=\.\w|__\w|(?:\(\w+\)|\[\w+\])(?:\\\w|\.\w)|[_@]${NAME}*\\[\p{L}\p{N}.])`,
  String.raw`\\(?=[_.@#$~+-])(?<=(?:\\[\p{L}\p{N}](?:${NAME}|\\)*|(?<!${NAME})(?:\.\.?|~|%\w+%))\\)`,
  // `__init__.py`, `obj.__dict__`, `__main__` and `pages/_app.tsx`.
  String.raw`__[a-z]\w*?__(?=\.\w|[\\/(])|(?<=\w[.\\])__[a-z]\w*?__|__(?:init|main|name|all|file|proto|pycache|tests)__`,
  String.raw`_(?<=[\p{L}\p{N}\s.]\/_)\w*`,
  // Globs.
  String.raw`\*(?<=\/\*)(?:\*(?=\/)|(?=\.\w|\/\w))`,
  // A lone tilde means a range, "about" or the home folder.
  '~(?<!~~)(?!~)',
].join('|');
/** Matched only to be skipped, since a dollar sign in it starts nothing. */
const WEB_ADDRESS = String.raw`https?:\/\/[\w./?&=%#$@+-]*`;
/** The first letters of a marker's name, at the end of the text. */
const MARKER_PREFIX = String.raw`:(?<![:\w]:):{0,2}[a-z-]*(?=\n?(?![^]))|:[a-z-]+(?=\n?(?![^]))`;

const replaceSpans = proseReplacer(
  `(?<marker>${MARKER_START}|${MARKER_PREFIX})|(?<literal>${LITERAL_TEXT})|(?<formula>${FORMULA_START})|${WEB_ADDRESS}`,
);
/** Most text has nothing to mask, and this is much quicker to rule out. */
const MAY_HAVE_SPANS = /[$\\~【\uE200]|__|\/[_*]|:[:cgi]|:\n?$/;

export class MaskedSpans {
  readonly #spans: Span[] = [];
  #isUsed = false;

  /** If the source is `unfinished`, a formula or marker that it ends in is left out. */
  mask(source: string, unfinished: boolean): string {
    if (!MAY_HAVE_SPANS.test(source)) return source;
    const masked = replaceSpans(source, ({ 0: found, index, groups = {} }): ProseReplacement | undefined => {
      if (groups.literal) return { length: found.length, text: maskLiterals(found) };
      const span = groups.marker
        ? markerAt(source, index)
        : groups.formula && formulaAt(source, index, found);
      if (span === 'partial') return unfinished ? { length: source.length - index, text: '' } : undefined;
      if (!span) return undefined;
      return { length: span.raw.length, text: `${SPAN_MARK}${this.#spans.push(span) - 1}${SPAN_MARK}` };
    });
    this.#isUsed ||= masked !== source;
    return masked;
  }

  /** Puts the spans back, as tokens in text and as they were written anywhere else. */
  restore(tokens: Token[], parseInline: (markdown: string) => Token[]): Token[] {
    if (!this.#isUsed) return tokens;
    const restored = (tokens as MarkedToken[]).flatMap((token): ReplyToken[] => {
      if (token.type === 'text' && !token.tokens) return this.#splitText(token.raw, parseInline);
      const cells = token.type === 'table' ? [token.header, ...token.rows].flat() : [];
      const items = token.type === 'list' ? token.items : [];
      for (const part of [token, ...cells, ...items]) {
        if ('raw' in part) part.raw = this.#unmask(part.raw);
        if ('text' in part) part.text = this.#unmask(part.text);
        if ('href' in part) part.href = this.#unmask(part.href);
        if ('tokens' in part && part.tokens) part.tokens = this.restore(part.tokens, parseInline);
      }
      return token.type === 'paragraph' && token.tokens.every(isBlank) ? [] : [token];
    });
    // A block has its own line already.
    const isBlockAt = (index: number): boolean => isBlock(restored[index]);
    return restored.filter(
      ({ type }, index) => type !== 'br' || !(isBlockAt(index - 1) || isBlockAt(index + 1)),
    );
  }

  #unmask(text: string): string {
    return unmaskLiterals(text).replace(
      PLACEHOLDER,
      (found, index) => this.#spans[Number(index)]?.raw ?? found,
    );
  }

  #splitText(text: string, parseInline: (markdown: string) => Token[]): ReplyToken[] {
    return text.split(PLACEHOLDER).flatMap((part, index): ReplyToken | [] => {
      const span = index % 2 === 1 ? this.#spans[Number(part)] : undefined;
      if (!span) return part ? textToken(unmaskLiterals(part)) : [];
      if ('tex' in span) return span;
      const { raw, content, spaced } = span;
      if (typeof content === 'string') {
        return { type: 'marker', raw, tokens: parseInline(spaced ? ` ${content}` : content) };
      }
      const { title, location, body } = content;
      return {
        type: 'comment',
        raw,
        title: parseInline(title),
        location: parseInline(location),
        body: parseInline(body),
      };
    });
  }
}

export function unmaskLiterals(text: string): string {
  return text.replace(/[\uFDD0-\uFDD3]/g, (mask) => LITERALS.charAt(mask.charCodeAt(0) - FIRST_MASK));
}

function maskLiterals(text: string): string {
  return text.replace(/[\\_~*]/g, (literal) => String.fromCharCode(FIRST_MASK + LITERALS.indexOf(literal)));
}

function markerAt(source: string, index: number): Span | 'partial' | undefined {
  const rest = source.slice(index);
  const marker = readMarker(rest);
  if (!marker) return isPartialMarker(rest) ? 'partial' : undefined;
  return { ...marker, raw: rest.slice(0, marker.length), spaced: needsSpaceBefore(marker, source, index) };
}

function formulaAt(source: string, index: number, opener: string): Span | 'partial' | undefined {
  const formula = readFormula(source, index, opener);
  return typeof formula === 'object' ? { type: 'formula', ...formula } : formula;
}

function textToken(text: string): Tokens.Text {
  return { type: 'text', raw: text, text };
}

function isBlock(token: ReplyToken | undefined): boolean {
  return token?.type === 'comment' || (token?.type === 'formula' && token.display);
}

function isBlank(anyToken: Token): boolean {
  const token = anyToken as ReplyToken;
  if (token.type === 'marker') return token.tokens.length === 0;
  return token.type === 'br' || (token.type === 'text' && !token.raw.trim());
}
