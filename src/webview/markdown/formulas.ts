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
const TEX_COMMAND = /\\[a-z]/i;
/** The start of `$HOME`, `${name}`, `$env:Path` or `$root\bin`. */
const SHELL_VARIABLE = /^(?:[A-Z]{2}[A-Z\d_]{2,}\b|\{\w+\}|env:|[A-Za-z]{4,}\\)/;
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
  const end = from + lengthOfBody(text.slice(from, from + FORMULA_CHARACTERS), opener, startsLine);
  const body = text.slice(from, end);
  const tex = /^\s*>/.test(before) ? body.replace(/\n(?: *>)+/g, '\n') : body;
  if (!text.startsWith(closer, end)) {
    const isLikely =
      opener === '$'
        ? tex.includes('\\') && !SHELL_VARIABLE.test(tex)
        : startsLine || opener === '\\(' || TEX_SYNTAX.test(tex);
    return end === text.length && isLikely && !hasWords(tex) ? 'partial' : undefined;
  }

  const after = text.slice(end + closer.length, end + closer.length + 3);
  // `](` is a link, which stands between escaped brackets or two prices.
  if (!/\S/.test(tex) || /\]\((https?:|\.*\/)/.test(tex)) return undefined;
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

/** Counts up to the closer, or to what rules one out: another opener, code, or the paragraph's end. */
function lengthOfBody(text: string, opener: string, spansParagraphs: boolean): number {
  for (const { 0: found, index } of text.matchAll(/\\.|[$`]|\n[ \t>]*\n/g)) {
    const isEnd = found.startsWith('\n') ? !spansParagraphs : found === opener || found === '`';
    if (isEnd || text.startsWith(CLOSERS[opener] ?? opener, index)) return index;
  }
  return text.length;
}

function isFormulaInText(opener: string, tex: string, before: string, after: string): boolean {
  if (tex.includes('$') && hasWords(tex)) return false;
  // Escaped brackets in a path, as in `app/\(auth\)/page.tsx`.
  if (/(^|[^)])\/$/.test(before) && /^(\/|\.\w)/.test(after)) return false;
  if (opener === '\\(') return TEX_SYNTAX.test(tex) || !hasWords(tex);
  if (/\w$/.test(before)) return TEX_COMMAND.test(tex) && !hasWords(tex);
  if (TEX_SYNTAX.test(tex)) return TEX_COMMAND.test(tex) || !hasWords(tex);
  // What is left is `\[1\]` or `$$ or $$`, unless it is written as a formula would be.
  const spacing = opener === '$$' ? /^\S(.*\S)?$|^\n[^]*\n *$/ : /^\s[^]*\s$/;
  return spacing.test(tex) && !hasWords(tex);
}

/** A command settles it. Else Pandoc's rules say what may touch the dollars, and the rest rules out prices and shells. */
function isDollarFormula(tex: string, before: string, after: string): boolean {
  if (SHELL_VARIABLE.test(tex) || tex.includes('"')) return false;
  const isFollowed = /^[a-z\d{]|^_\w/i.test(after);
  const isLoose = /[a-z\d]$/i.test(before) || /^\s|\s$|\n/.test(tex);
  if (TEX_COMMAND.test(tex)) {
    return (!isFollowed || tex.startsWith('\\')) && !((isLoose || isFollowed) && hasWords(tex));
  }
  if (isFollowed || isLoose || hasWords(tex)) return false;
  const isCutOff = /[^\\^_][-–~/:,;=([{*]$|^[^|]*\|$/.test(tex);
  const isSubstitution = tex.startsWith('(') && after.startsWith('(');
  return !isCutOff && !isSubstitution && !/^[\d.,]+[kKM]?[,.;]? +([a-z]{2}|\|)/.test(tex);
}

/** Whether there is running text outside commands and their arguments. */
function hasWords(tex: string): boolean {
  return WORDS.test(tex.replace(/\{[^{}]*\}?|\\[a-z]+/gi, '.'));
}
