import { findSentenceBreak } from './long-lines';
import { definedLabel, scanLine, INITIAL_SCAN, type ScanState, type MarkdownSegment } from './segments';

/** Lines such as `[label]: target`, by label in lower case. Replaced whenever one is added. */
export type LinkDefinitions = ReadonlyMap<string, string>;

/** An open segment that is longer than this, and could not be split, is reparsed at growing intervals. */
const STEP_THRESHOLD = 8192;

/** A line that holds only markers so far could still become a fence, a rule, an item or an underline. */
const AMBIGUOUS_LINE = /^[\s>]*(```.*|~~~.*|\[[^\]]*\]:.*|[-=*_+#`~|:.\d\s]*)$/;

/** Splits streamed text into segments. Each character is scanned once. */
export class MarkdownDocument {
  text = '';
  definitions: LinkDefinitions = new Map();
  readonly finished: MarkdownSegment[] = [];
  #scan: ScanState = INITIAL_SCAN;
  #partialLine = '';

  /** `text` must start with the current text. */
  extendTo(text: string): void {
    const lines = text.slice(this.text.length).split('\n');
    lines[0] = this.#partialLine + lines[0];
    const partialLine = lines.pop() ?? '';
    for (const line of lines) this.#addLine(this.#breakUp(line).replace(/\r$/, ''));
    this.#partialLine = this.#breakUp(partialLine);
    this.text = text;
  }

  /**
   * The segments after the finished ones, while text is still streaming. Syntax that is still ambiguous is omitted.
   * `unparsed` is the end of a very long segment, which has not reached its next parsing step.
   */
  preview(): { segments: MarkdownSegment[]; unparsed: string } {
    const line = this.#partialLine.trimEnd();
    const { fence, table } = this.#scan;
    const isAmbiguous = fence ? /^ *[`~]*$/.test(line) : AMBIGUOUS_LINE.test(line.slice(0, 500));
    const shown = fence ? line.slice(0, roundDownToStep(line.length)) : line;
    const { scan, finished } = isAmbiguous ? { scan: this.#scan } : scanLine(this.#scan, shown);
    const before = finished ? [finished] : [];
    if (scan.fence) return { segments: [...before, scan.open], unparsed: '' };

    let { source } = scan.open;
    // Until its delimiter row arrives, a table's header would show as a paragraph full of bars.
    if (!table && !scan.list && scan.previous.startsWith('|') && !/\|\n\|.*\n$/.test(source.slice(-1000))) {
      source = source.slice(0, -scan.previous.length - 1);
    }
    const step = roundDownToStep(source.length);
    const open = { ...scan.open, source: source.slice(0, step) };
    return { segments: [...before, open], unparsed: source.slice(step) };
  }

  /** The last segment, once the text is complete and ends with a line break. */
  get last(): MarkdownSegment {
    return this.#scan.open;
  }

  /** Adds the beginning of a very long line of prose as paragraphs, and returns the rest. */
  #breakUp(line: string): string {
    const { fence, table, list, previous, open } = this.#scan;
    if (fence || table || open.formulaCloser || (list && previous)) return line;
    let rest = line;
    for (let at = findSentenceBreak(rest); at !== undefined; at = findSentenceBreak(rest)) {
      this.#addLine(rest.slice(0, at));
      this.#addLine('');
      rest = rest.slice(at);
    }
    return rest;
  }

  #addLine(line: string): void {
    const label = definedLabel(this.#scan, line)?.toLowerCase();
    if (label && !this.definitions.has(label)) this.definitions = new Map(this.definitions).set(label, line);

    const { scan, finished } = scanLine(this.#scan, line);
    this.#scan = scan;
    if (finished) this.finished.push(finished);
  }
}

/** The definitions that a segment may refer to, as Markdown. */
export function definitionsFor(source: string, definitions: LinkDefinitions): string {
  if (definitions.size === 0) return '';
  const labels = source.toLowerCase().match(/(?<=\[)[^[\]]+(?=\])/g) ?? [];
  return labels.flatMap((label) => definitions.get(label) ?? []).join('\n');
}

/** Rounds down to one of eight steps between powers of two, which keeps the total parsing cost linear. */
function roundDownToStep(length: number): number {
  return length < STEP_THRESHOLD ? length : length - (length % 2 ** (Math.floor(Math.log2(length)) - 3));
}
