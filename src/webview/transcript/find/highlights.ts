import type { FindMatch } from './matches';
import { SEARCHED_ELEMENTS } from './searchable-text';

const NOT_TEXT = '.visually-hidden, .markdown-code > div:first-child, .edit-note';
const LINE_ELEMENTS = 'p, li, td, th, pre, div, h1, h2, h3, h4, h5, h6, .markdown-comment > *';
/** Measuring newly mounted rows moves the match, so we keep scrolling it into view for this long. */
const SETTLE_MS = 600;
const EDGE_MARGIN_PX = 12;

/** Paints the matches in the mounted rows, without touching their DOM, and scrolls to the current one. */
export function highlightMatches(scroller: HTMLElement, pattern: RegExp, match?: FindMatch): () => void {
  let frame = 0;
  let foundAt: number | undefined;

  function paint(): void {
    const all = new Highlight();
    const current = new Highlight();
    current.priority = 1;
    for (const row of scroller.querySelectorAll<HTMLElement>('[data-row^="item "]')) {
      const ranges = rangesIn(row, pattern);
      for (const range of ranges) all.add(range);
      if (!match || row.dataset.row !== match.hit.rowId) continue;
      const candidates = match.hit.page === undefined ? ranges : ranges.filter(isOutput);
      const range = candidates[match.nth] ?? candidates.at(-1);
      if (range) current.add(range);
      keepInView(range, row);
    }
    CSS.highlights.set('find-match', all).set('find-current', current);
  }

  /** Whether the exact match has been found yet. A page of output loads after its row has mounted. */
  let wasExact = false;
  function keepInView(range: Range | undefined, row: HTMLElement): void {
    if (range && !wasExact) foundAt = undefined;
    wasExact ||= range !== undefined;
    foundAt ??= performance.now();
    if (performance.now() - foundAt > SETTLE_MS) return;
    scrollTo(range ?? row, range?.startContainer.parentElement ?? row, scroller);
    schedule();
  }

  function schedule(): void {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(paint);
  }

  const changes = new MutationObserver(schedule);
  changes.observe(scroller, { subtree: true, childList: true, characterData: true });
  schedule();
  return () => {
    changes.disconnect();
    cancelAnimationFrame(frame);
    CSS.highlights.clear();
  };
}

function isOutput({ startContainer }: Range): boolean {
  return startContainer.parentElement?.matches('.command-output') ?? false;
}

/** A match may run across elements, such as the coloured words of a line of code. */
function rangesIn(row: HTMLElement, pattern: RegExp): Range[] {
  const pieces: { readonly node: Node; readonly start: number }[] = [];
  let text = '';
  let line: Element | null = null;
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node instanceof Text; node = walker.nextNode()) {
    const parent = node.parentElement;
    if (!parent?.closest(SEARCHED_ELEMENTS) || parent.closest(NOT_TEXT)) continue;
    // A drawn formula is found by its TeX, and painted whole.
    const formula = parent.closest('.katex')?.closest<HTMLElement>('.formula');
    if (formula && formula === pieces.at(-1)?.node) continue;
    const ownLine = parent.closest(LINE_ELEMENTS);
    if (ownLine !== line) text += '\n';
    line = ownLine;
    pieces.push({ node: formula ?? node, start: text.length });
    text += formula?.dataset.source ?? node.data;
  }

  let at = 0;
  const locate = (offset: number): [Node, number] => {
    while ((pieces[at + 1]?.start ?? Infinity) <= offset) at++;
    const { node = row, start = 0 } = pieces[at] ?? {};
    return [node, node instanceof Text ? offset - start : 0];
  };
  return [...text.matchAll(pattern)].map(({ index, 0: found }) => {
    const range = new Range();
    range.setStart(...locate(index));
    const [node, last] = locate(index + found.length - 1);
    range.setEnd(node, last + 1);
    return range;
  });
}

/** Scrolls every scrollable ancestor, since output, code and diffs have their own scroll boxes. */
function scrollTo(target: Range | Element, from: HTMLElement, scroller: HTMLElement): void {
  for (let box: HTMLElement | null = from; box && scroller.contains(box); box = box.parentElement) {
    if (!/auto|scroll/.test(getComputedStyle(box).overflow)) continue;
    const [inner, outer] = [target.getBoundingClientRect(), box.getBoundingClientRect()];
    if (inner.top < outer.top + EDGE_MARGIN_PX || inner.top > outer.bottom - 3 * EDGE_MARGIN_PX)
      box.scrollTop += inner.top - outer.top - outer.height / 3;
    if (box !== scroller && (inner.left < outer.left || inner.right > outer.right))
      box.scrollLeft += inner.left - outer.left - outer.width / 3;
  }
}
