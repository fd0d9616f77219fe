// Tells TeX from the other uses of its delimiters: prices, shell variables, escaped brackets and paths.
import { CJK_LETTERS, CJK_PUNCTUATION } from '../../shared/cjk';

export interface FormulaSource {
  /** With its delimiters. */
  readonly raw: string;
  readonly tex: string;
  readonly display: boolean;
}

/** The source of a pattern that matches where a formula may start. */
export const FORMULA_START = String.raw`\$+|\\[([]`;
/** A delimiter that has not closed after this many characters is text. */
export const FORMULA_CHARACTERS = 20_000;

const CLOSERS: Readonly<Record<string, string>> = { $: '$', $$: '$$', '\\(': '\\)', '\\[': '\\]' };
const LINE_START = /^[\s>]*(?:(?:[-+*]|\d+[.)]) +)*$/;
const TEX_SYNTAX = /\\[a-z]|(?<!\\)[_^=]/i;
const WORDS = new RegExp(`[a-z]{3} +[a-z]{2}|[a-z]{2} +[a-z]{3}|[${CJK_LETTERS}${CJK_PUNCTUATION}]`, 'i');

/** Reads the formula that `opener` starts at `index`. `partial` means that the text ends inside what looks like one. */
export function readFormula(
  text: string,
  index: number,
  opener: string,
): FormulaSource | 'partial' | undefined {
  const closer = CLOSERS[opener];
  if (!closer) return undefined;
  const lead = text.slice(Math.max(0, index - 40), index);
  const before = lead.slice(lead.lastIndexOf('\n') + 1);
  const display = opener === '$$' || opener === '\\[';
  const startsLine = display && LINE_START.test(before);

  const from = index + opener.length;
  const end = findEnd(text, from, opener, closer, startsLine);
  const body = text.slice(from, end);
  const tex = /^\s*>/.test(before) ? body.replace(/\n(?: *>)+/g, '\n') : body;
  if (!text.startsWith(closer, end)) {
    const isLikely =
      opener === '$' ? tex.startsWith('\\') : startsLine || opener === '\\(' || TEX_SYNTAX.test(tex);
    const isAtEnd = end >= text.length - (closer === '$' ? 1 : 0);
    return isAtEnd && isLikely && !hasWords(tex) ? 'partial' : undefined;
  }

  const after = text.slice(end + closer.length, end + closer.length + 3);
  if (!/\S/.test(tex)) return undefined;
  const isFormula =
    opener === '$'
      ? isDollarFormula(tex, before, after)
      : (startsLine && /^ *(\n|$)/.test(after)) || isFormulaInText(opener, tex, before, after);
  return isFormula ? { raw: text.slice(index, end + closer.length), tex: tex.trim(), display } : undefined;
}

/** Whether `line` can be a part of a formula that needs `closer`. If not, the opener was something else. */
export function continuesFormula(line: string, closer: string): boolean {
  return !/`|~~~/.test(line) && (line.includes(closer) || !hasWords(line));
}

/** The closer that a displayed formula still needs after `line`. `awaited` is the one that it needed before. */
export function awaitedCloser(line: string, awaited?: string): string | undefined {
  if (!awaited && !line.includes('$$') && !line.includes('\\[')) return undefined;
  let closer = awaited;
  let from = 0;
  for (const { 0: found, index } of line.matchAll(/`[^`]*`|\$\$|\\./g)) {
    if (found === closer) closer = undefined;
    else if (!closer) [closer, from] = [found === '\\(' ? undefined : CLOSERS[found], index + 2];
  }
  return closer && !hasWords(line.slice(from)) ? closer : undefined;
}

/** The index of the closer, or of whatever rules one out: another opener, code, or the end of the line, paragraph or text. */
function findEnd(
  text: string,
  from: number,
  opener: string,
  closer: string,
  spansParagraphs: boolean,
): number {
  const part = text.slice(from, from + FORMULA_CHARACTERS);
  for (const { 0: found, index } of part.matchAll(/\\.|[$`]|\n(?:[ \t>]*\n)?/g)) {
    const endsText = closer === '$' || (found.length > 1 && !spansParagraphs);
    if (
      part.startsWith(closer, index) ||
      found === opener ||
      found === '`' ||
      (found.startsWith('\n') && endsText)
    )
      return from + index;
  }
  return from + part.length;
}

function isFormulaInText(opener: string, tex: string, before: string, after: string): boolean {
  // Escaped brackets in a path, as in `app/\(auth\)/page.tsx`.
  if (/(^|[^)])\/$/.test(before) && /^(\/|\.\w)/.test(after)) return false;
  if (opener === '\\(') return TEX_SYNTAX.test(tex) || !hasWords(tex);
  if (/\w$/.test(before)) return /\\[a-z]/i.test(tex) && !hasWords(tex);
  if (TEX_SYNTAX.test(tex)) return /\\[a-z]/i.test(tex) || !hasWords(tex);
  // What is left is `\[1\]` or `$$ or $$`, unless it is written as a formula would be.
  const spacing = opener === '$$' ? /^\S(.*\S)?$|^\n[^]*\n *$/ : /^\s[^]*\s$/;
  return spacing.test(tex) && !hasWords(tex);
}

/** Pandoc's rules about what touches the dollars, and then what only a price or a shell would write. */
function isDollarFormula(tex: string, before: string, after: string): boolean {
  if (/[a-z\d]$/i.test(before) || /^[a-z\d{(]|^_\w/i.test(after)) return false;
  if (/^\s|\s$/.test(tex)) return /^ .*\\[a-z]{2}.* $/i.test(tex) && !hasWords(tex);
  if (/(?<![\\^_])[-–~/:,;=([{|*]$/.test(tex) && !/^\|.*\|$|\\[a-z]|\|.*\|$/i.test(tex)) return false;
  if (/^[A-Z]{2,}[A-Z\d_]{2,}\b|^\{\w+\}|^env:|"|\]\(/.test(tex)) return false;
  return /\\[a-z]/i.test(tex) ? true : !hasWords(tex) && !/^[\d.,]+[kKM]?[,.;]? +([a-z]{2}|\|)/.test(tex);
}

/** Whether there is running text outside commands and their arguments. */
function hasWords(tex: string): boolean {
  return WORDS.test(tex.replace(/\{[^{}]*\}?|\\[a-z]+/gi, '.'));
}
