/**
 * Splits Markdown, line by line, into segments that can be parsed separately. Only the last one can still change.
 * Splits depend only on the lines, never on chunk boundaries, so streamed text renders the same as complete text.
 */
import { awaitedCloser, continuesFormula, FORMULA_CHARACTERS } from './formulas';

export interface MarkdownSegment {
  /** Markdown, or the code itself when `language` is set. */
  readonly source: string;
  readonly language?: string;
  /** A long code block's lines before `source`, in chunks: reading one growing string would copy it each time. */
  readonly earlierCode?: readonly string[];
  /**
   * Set when the segment continues lists from the previous one: the number of the first item in each, outermost
   * first. All but the innermost of these items began earlier, and `source` starts each with `ITEM_PLACEHOLDER`.
   */
  readonly listStarts?: readonly number[];
  /** Set when `source` ends inside a displayed formula: the delimiter that would close it. */
  readonly formulaCloser?: string;
}

interface OpenList {
  readonly delimiter: string;
  /** What comes before the content in the current item's first line. */
  readonly marker: string;
  readonly number: number;
  /** The scan of the current item's content, which is itself Markdown. */
  readonly content: ScanState;
}

export interface ScanState {
  readonly open: MarkdownSegment;
  /** The previous line, or '' if it was blank. */
  readonly previous: string;
  readonly fence?: { readonly marker: string; readonly indent: number };
  readonly list?: OpenList;
  readonly table?: { readonly head: string; readonly rows: number };
}

export const INITIAL_SCAN: ScanState = { open: { source: '' }, previous: '' };

// The open segment is parsed and laid out on every update, so long blocks are split too.
const LIST_CHARACTERS = 1000;
const PARAGRAPH_CHARACTERS = 4000;
const CODE_CHARACTERS = 4000;
const TABLE_ROWS = 50;
/** Nested lists are split only to this depth, since each level scans the line again. */
const LIST_DEPTH = 4;
/** An empty heading, since any block may follow one. */
const ITEM_PLACEHOLDER = '#';

const FENCE = /^ {0,3}(`{3,}(?!.*`)|~{3,})\s*(\S*)/;
const ITEM = /^ {0,3}(?:(\d{1,9})([.)])|([-+*]))(?: {1,4}(?=\S)|\s|$)/;
const RULE = /^ *([-*])( *\1){2,} *$/;
const TABLE_DELIMITER = /^(?=.*\|)(?=.*-)[ |:-]+$/;
const DEFINITION = /^ {0,3}\[([^\]]+)\]: *\S+( +["'(].*["')])? *$/;

/** `finished` is the segment that the line ended, if any. */
type ScanResult = { scan: ScanState; finished?: MarkdownSegment };

/** A displayed formula stays in one segment, although its lines may be blank or look like items and headings. */
export function scanLine(scan: ScanState, line: string): ScanResult {
  const { source, formulaCloser: awaited } = scan.open;
  const isInFormula = awaited && source.length < FORMULA_CHARACTERS && continuesFormula(line, awaited);
  const result = isInFormula
    ? {
        scan: {
          ...scan,
          previous: line.trim() && line,
          open: { ...scan.open, source: `${source}${line}\n` },
        },
      }
    : scanBlocks(scan, line, 1);
  const formulaCloser = isInCode(result.scan)
    ? undefined
    : awaitedCloser(line, isInFormula ? awaited : undefined);
  if (!formulaCloser && !awaited) return result;
  return { ...result, scan: { ...result.scan, open: { ...result.scan.open, formulaCloser } } };
}

function isInCode({ fence, list }: ScanState): boolean {
  return fence !== undefined || (list !== undefined && isInCode(list.content));
}

function scanBlocks(scan: ScanState, line: string, depth: number): ScanResult {
  const { open, previous, fence, list, table } = scan;
  const blank = !line.trim();
  const spaced = line.replace(/^[ \t]+/, (white) => white.replace(/ {0,3}\t| {4}/g, '    '));
  const indent = spaced.search(/[^ ]|$/);
  const scanContent = (content: ScanState, marker: string): ScanResult =>
    depth < LIST_DEPTH ? scanBlocks(content, spaced.slice(marker.length), depth + 1) : { scan: INITIAL_SCAN };
  const append = (state: Partial<ScanState>, text = line): ScanResult => ({
    scan: { ...state, previous: blank ? '' : line, open: { ...open, source: `${open.source}${text}\n` } },
  });
  const cut = (state: Partial<ScanState>, next: MarkdownSegment = { source: `${line}\n` }): ScanResult => ({
    scan: { ...state, previous: line, open: next },
    finished: open,
  });

  if (fence) {
    const closes = indent < 4 && line.startsWith(fence.marker, indent) && /^ *(`+|~+)\s*$/.test(line);
    if (closes) return { scan: INITIAL_SCAN, finished: open };
    const code = line.replace(/^ +/, (spaces) => spaces.slice(fence.indent));
    if (open.source.length <= CODE_CHARACTERS) return append({ fence }, code);
    const earlierCode = [...(open.earlierCode ?? []), open.source];
    return { scan: { ...scan, open: { ...open, earlierCode, source: `${code}\n` } } };
  }
  if (list && (blank || indent >= list.marker.length)) {
    const { scan: content, finished } = scanContent(list.content, list.marker);
    const state = { list: { ...list, content } };
    return finished && content.open.listStarts ? cut(state, wrapInItem(list, content.open)) : append(state);
  }
  if (blank || (!list && indent >= 4)) return append({});

  const [, marker, language] = FENCE.exec(line) ?? [];
  if (marker) return cut({ fence: { marker, indent } }, { source: '', language });
  if (/^ {0,3}#{1,6}\s/.test(line)) return cut({});

  const item = RULE.test(line) ? null : ITEM.exec(line);
  if (item) {
    const delimiter = item[2] ?? item[3] ?? '';
    const continues = list?.delimiter === delimiter;
    const number = continues ? list.number + 1 : Number(item[1] ?? 1);
    const content = scanContent(INITIAL_SCAN, item[0]).scan;
    const state = { list: { delimiter, marker: item[0], number, content } };
    if (continues) {
      const long = open.source.length > LIST_CHARACTERS;
      return long ? cut(state, { source: `${line}\n`, listStarts: [number] }) : append(state);
    }
    // Unlike in CommonMark, any number starts a list right under a paragraph, since that is what models mean.
    // This needs a new segment, so it applies only at the top level, not inside an item.
    const interrupts = list || !previous || (line.length > item[0].length && (depth === 1 || number === 1));
    return interrupts ? cut(state) : append({});
  }

  if (!previous) return cut({});
  if (list) {
    // Unindented text continues an item's paragraph, but not its code.
    const ends = RULE.test(line) || /^ *>/.test(line) || FENCE.test(previous.trimStart());
    return ends ? cut({}) : append({ list });
  }
  if (table && line.includes('|')) {
    const { head, rows } = table;
    if (rows < TABLE_ROWS) return append({ table: { head, rows: rows + 1 } });
    // A long table continues in a new segment, under a copy of its header.
    return cut({ table: { head, rows: 1 } }, { source: `${head}\n${line}\n` });
  }
  if (TABLE_DELIMITER.test(line) && countCells(line) === countCells(previous)) {
    return append({ table: { head: `${previous}\n${line}`, rows: 0 } });
  }
  const long = open.source.length > PARAGRAPH_CHARACTERS;
  return long && !/```|~~~/.test(open.source) ? cut({}) : append({});
}

/** Wraps the rest of a nested list in a placeholder for its parent item. */
function wrapInItem({ marker, number }: OpenList, rest: MarkdownSegment): MarkdownSegment {
  const { source, listStarts = [] } = rest;
  const indented = source.replace(/^(?=.)/gm, ' '.repeat(marker.length));
  return {
    source: `${marker.replace(/\S$/, '$& ')}${ITEM_PLACEHOLDER}\n${indented}`,
    listStarts: [number, ...listStarts],
  };
}

/** The label that a line such as `[label]: target` defines for the whole message. */
export function definedLabel({ fence, list, previous }: ScanState, line: string): string | undefined {
  if (fence || (list && /^\s/.test(line))) return undefined;
  return !previous || DEFINITION.test(previous) ? DEFINITION.exec(line)?.[1] : undefined;
}

function countCells(row: string): number {
  return row.replace(/\\.|^ *\||\| *$/g, '').split('|').length;
}
