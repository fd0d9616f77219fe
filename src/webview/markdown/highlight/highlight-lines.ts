import type { StateStack } from 'shiki/textmate';
import type { CodeLines } from '../code-lines';
import { findLanguage } from './languages';
import type { TokenSpan } from './tokenizer';

/** Works until the deadline, a `performance.now()` time, and says whether it is done. */
type HighlightJob = (deadline: number) => boolean;

/** Leaves room for one slow line or pattern within a task of 50 ms. */
const SLICE_MS = 8;
/** The first slice is shorter: it shares its task with the preceding render, and with styling and painting. */
const FIRST_SLICE_MS = 3;

/** All code blocks share one queue, so that together they use only one time slice per task. */
const jobs = new Set<HighlightJob>();
let running = false;

/** Highlights the lines, and any added later, until the signal aborts. An unknown language stays plain. */
export async function highlightLines(lines: CodeLines, name: string, signal: AbortSignal): Promise<void> {
  const language = findLanguage(name);
  if (!language) return;
  const { loadTokenizer } = await import('./tokenizer');
  const tokenize = await loadTokenizer(language);

  /** The grammar's state after each highlighted line. */
  const states: (StateStack | null)[] = [];
  const job: HighlightJob = (deadline) => {
    for (;;) {
      const element = lines.elements[states.length];
      if (!element || signal.aborted) return true;
      const result = tokenize(element.textContent.slice(0, -1), states.at(-1) ?? null, deadline);
      if (!result) return false;
      renderSpans(element, result.pieces);
      states.push(result.state);
      if (performance.now() > deadline) return false;
    }
  };
  lines.onChange = (firstLine) => {
    states.length = Math.min(states.length, firstLine);
    schedule(job);
  };
  schedule(job);
}

function renderSpans(line: HTMLElement, spans: readonly TokenSpan[]): void {
  const highlighted = document.createElement('span');
  for (const { text, kind } of spans) {
    highlighted.append(
      kind
        ? Object.assign(document.createElement('span'), { className: `token-${kind}`, textContent: text })
        : text,
    );
  }
  highlighted.append('\n');
  highlighted.normalize();
  // Replacing equal nodes would drop a selection in them.
  if (!highlighted.isEqualNode(line)) line.replaceChildren(...highlighted.childNodes);
}

function schedule(job: HighlightJob): void {
  jobs.add(job);
  if (running) return;
  running = true;
  // Run before the next frame, so that the streaming line does not flicker between plain and highlighted.
  queueMicrotask(() => runSlice(FIRST_SLICE_MS));
}

function runSlice(ms: number): void {
  const deadline = performance.now() + ms;
  for (const job of jobs) {
    try {
      if (!job(deadline)) break;
    } catch (error) {
      console.warn('A code block stays without colours.', error);
    }
    jobs.delete(job);
  }
  running = jobs.size > 0;
  if (running) setTimeout(() => runSlice(SLICE_MS));
}
