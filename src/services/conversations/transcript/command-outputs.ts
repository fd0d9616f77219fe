import { stripVTControlCharacters } from 'node:util';
import { countMatches, queryPattern, type OutputHit } from '../../../shared/find';
import { OUTPUT_PAGE_CHARS, OUTPUT_TAIL_CHARS } from '../../../shared/transcript';
import { Emitter } from '../../platform/events';

/** Codex keeps about a megabyte of a finished command, so more of a running one would soon be lost anyway. */
const MAX_LIVE_CHARS = 2_000_000;
const CUT_MARK = '[earlier output left out]\n';

export interface OutputUpdate {
  readonly op: 'setOutput' | 'appendOutput';
  readonly itemId: string;
  readonly text: string;
}

/** Command output by item id. It stays in the host, and a view reads it a page at a time. */
export class CommandOutputs {
  private readonly outputs = new Map<string, string>();
  private readonly updated = new Emitter<OutputUpdate>();

  readonly onUpdate = this.updated.event;

  get(itemId: string): string {
    return this.outputs.get(itemId) ?? '';
  }

  page(itemId: string, page: number): string {
    return this.get(itemId).slice(page * OUTPUT_PAGE_CHARS, (page + 1) * OUTPUT_PAGE_CHARS);
  }

  /** Only in the outputs that a view does not hold whole. A match counts for the page on which it starts. */
  find(query: string): OutputHit[] {
    const pattern = queryPattern(query);
    const hits: OutputHit[] = [];
    for (const [itemId, output] of this.outputs) {
      if (!pattern || output.length <= OUTPUT_TAIL_CHARS) continue;
      for (let page = 0; page * OUTPUT_PAGE_CHARS < output.length; page++) {
        const text = output.slice(
          page * OUTPUT_PAGE_CHARS,
          (page + 1) * OUTPUT_PAGE_CHARS + query.trim().length - 1,
        );
        const count = countMatches(stripVTControlCharacters(text), pattern);
        if (count > 0) hits.push({ itemId, page, count });
      }
    }
    return hits;
  }

  set(itemId: string, output: string): void {
    this.outputs.set(itemId, output);
    this.updated.fire({ op: 'setOutput', itemId, text: output });
  }

  /** Returns the new length. */
  append(itemId: string, delta: string): number {
    const whole = this.get(itemId) + delta;
    const kept = whole.length > MAX_LIVE_CHARS ? CUT_MARK + whole.slice(-MAX_LIVE_CHARS / 2) : whole;
    this.outputs.set(itemId, kept);
    this.updated.fire({ op: 'appendOutput', itemId, text: delta });
    return kept.length;
  }

  clear(): void {
    this.outputs.clear();
  }
}
