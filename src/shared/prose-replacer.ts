import { lazyPattern } from './lazy-pattern';

/** What takes the place of the `length` characters at a match. */
export interface ProseReplacement {
  readonly length: number;
  readonly text: string;
}

type Replace = (match: RegExpExecArray) => ProseReplacement | undefined;

const LIST_MARKER = String.raw`(?:[-+*]|\d{1,9}[.)]) `;
const FENCE = String.raw`^[ \t>]*(?:${LIST_MARKER} *)*(?<fence>\x60{3,}(?!.*\x60)|~{3,})`;
/** Under a list item, an indented line is the item's text. */
const UNDER_ITEM = String.raw`^(?: {1,3}\S|${LIST_MARKER}).*\r?\n(?:(?:[ \t].*)?\r?\n)*`;
const INDENTED_CODE = String.raw`^(?= {4}|\t)(?<=\n\r?\n|(?<![^]))(?<!${UNDER_ITEM})(?:(?: {4}|\t).*\r?\n?)+`;
/** Matches a run of backticks, with the code that it opens if that closes within the block. */
const CODE_SPAN = String.raw`(?<ticks>\x60+)(?:(?!\x60)(?:(?!\n[ \t>]*(?:\r?\n|${LIST_MARKER}|\x60{3}))[^])*?(?<!\x60)\k<ticks>(?!\x60))?`;

/**
 * Returns a function that offers each match of `starts` in a Markdown text for replacement, unless it is in code or
 * escaped. `starts` is the source of a pattern, and the first of its alternatives wins.
 */
export function proseReplacer(starts: string): (markdown: string, replace: Replace) => string {
  const getPattern = lazyPattern(
    String.raw`${FENCE}|${INDENTED_CODE}|${CODE_SPAN}|(?<start>${starts})|\\.`,
    'gmu',
  );
  return (markdown, replace) => {
    const pattern = getPattern();
    let result = '';
    let copied = 0;
    pattern.lastIndex = 0;
    for (let match = pattern.exec(markdown); match; match = pattern.exec(markdown)) {
      const { fence, start } = match.groups ?? {};
      if (fence) pattern.lastIndex = endOfFence(markdown, pattern.lastIndex, fence);
      const replacement = start ? replace(match) : undefined;
      if (!replacement) continue;
      result += markdown.slice(copied, match.index) + replacement.text;
      pattern.lastIndex = copied = match.index + replacement.length;
    }
    return result + markdown.slice(copied);
  };
}

function endOfFence(markdown: string, from: number, fence: string): number {
  const closing = new RegExp(String.raw`^[ \t>]*${fence}+[ \t]*$`, 'gm');
  closing.lastIndex = from;
  return closing.test(markdown) ? closing.lastIndex : markdown.length;
}
