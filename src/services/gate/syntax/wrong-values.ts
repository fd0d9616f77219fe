// Edits that turn a value or a condition of a test into one that must fail, and that still compiles.
import { findLiterals, isPlainValue } from './nodes';
import {
  isTypeScript,
  spanText,
  type Language,
  type ParsedSource,
  type SpanEdit,
  type TextSpan,
} from './parse-source';

export const WRONG_TEXT = '"not the expected value"';

/** Makes an expected value another one. */
export function wrongValue(source: ParsedSource, expected: TextSpan): SpanEdit {
  const literal = isPlainValue(source, expected) ? findLiterals(source, expected).at(-1) : undefined;
  if (literal)
    return {
      from: literal.from,
      to: literal.to,
      text: anotherLiteral(spanText(source, literal), literal.name),
    };
  // The expression stays, since a variable that is no longer used may not compile.
  const value = spanText(source, expected).trim();
  const wrong: Readonly<Record<Language, string>> = {
    // An object may claim to equal only numbers, so Python gets a wrong number where it expects one.
    python: ` (lambda v: v + 1 if type(v) is int else ${WRONG_TEXT})(${value})`,
    javascript: ofAnyType(source, `[${value}, ${WRONG_TEXT}]`),
    go: `[]interface{}{${value}, ${WRONG_TEXT}}`,
    rust: value,
  };
  return { from: expected.from, to: expected.to, text: wrong[source.language] };
}

/** Still evaluates the span, and then gives `value` in its place. For JavaScript and Python. */
export function replacedBy(source: ParsedSource, span: TextSpan, value: string): SpanEdit {
  const text = spanText(source, span);
  return { from: span.from, to: span.to, text: ofAnyType(source, `[(${text}), ${value}][1]`) };
}

export function negated(source: ParsedSource, { from, to }: TextSpan): SpanEdit {
  const text = source.text.slice(from, to);
  const written = {
    python: `not (${text})`,
    javascript: `(!(${text}))`,
    rust: `!(${text})`,
    go: `!(${text})`,
  };
  return { from, to, text: written[source.language] };
}

function ofAnyType({ path }: ParsedSource, expression: string): string {
  return isTypeScript(path) ? `${expression} as never` : expression;
}

/** A literal of the same type. A number is far off, in case the comparison has a tolerance, and fits in a byte. */
function anotherLiteral(text: string, kind: string): string {
  const flipped = { true: 'false', false: 'true', True: 'False', False: 'True' }[text];
  if (flipped) return flipped;
  if (kind === 'Char' || kind === 'Rune') return text.replace(/'.*'/s, text.includes("'#'") ? "'%'" : "'#'");
  if (kind.endsWith('String')) return text.replace(/"""|'''|["'`]/, '$&wrong ');
  const [, digits = '', suffix = ''] = /^(0[xob][\da-f_]+|[\d_.]+(?:e[+-]?\d+)?)(.*)$/i.exec(text) ?? [];
  const isLarge = Number(digits.replaceAll('_', '')) > 50;
  return `${isLarge ? 7 : 97}${/^[\d_]*[.e]/i.test(digits) ? '.0' : ''}${suffix}`;
}
