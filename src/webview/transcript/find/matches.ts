import { countMatches, type OutputHit } from '../../../shared/find';
import type { Item, Turn } from '../../../shared/transcript';
import type { Place } from '../../controls/disclosure';
import { itemRowId } from '../rows';
import { textsOf } from './visible-text';

/** The matches in one card, or in one page of its output. */
export interface Hit extends Place {
  readonly count: number;
}

/** One match. It stays valid when turns are added before or after it. */
export interface Match {
  readonly hit: Hit;
  /** Counts from 0 within the hit. */
  readonly nth: number;
}

/** Returns a search function that caches its count per item, so that only a streaming reply is searched again. */
export function searcher(pattern: RegExp): (turns: readonly Turn[], outputs: readonly OutputHit[]) => Hit[] {
  const counts = new WeakMap<Item, number>();
  const countIn = (item: Item): number => {
    const count =
      counts.get(item) ?? textsOf(item).reduce((sum, text) => sum + countMatches(text, pattern), 0);
    counts.set(item, count);
    return count;
  };
  return (turns, outputs) => {
    const pagesOf = Map.groupBy(outputs, ({ itemId }) => itemId);
    const hits: Hit[] = [];
    for (const { id: turnId, items } of turns) {
      for (const item of items) {
        const add = (count: number, page?: number): void => {
          if (count > 0) hits.push({ turnId, rowId: itemRowId(turnId, item), item, count, page });
        };
        add(countIn(item));
        for (const { count, page } of pagesOf.get(item.id) ?? []) add(count, page);
      }
    }
    return hits;
  };
}

export function totalOf(hits: readonly Hit[]): number {
  return hits.reduce((sum, { count }) => sum + count, 0);
}

/** Counts from 0. Returns undefined if the match no longer exists. */
export function positionOf(hits: readonly Hit[], { hit, nth }: Match): number | undefined {
  const index = hits.findIndex(
    ({ rowId, page, count }) => rowId === hit.rowId && page === hit.page && nth < count,
  );
  return index < 0 ? undefined : totalOf(hits.slice(0, index)) + nth;
}

/** Wraps around at both ends. */
export function matchAt(hits: readonly Hit[], position: number): Match | undefined {
  const total = totalOf(hits);
  let nth = ((position % total) + total) % total;
  for (const hit of hits) {
    if (nth < hit.count) return { hit, nth };
    nth -= hit.count;
  }
  return undefined;
}

/** The first match from that turn on, or else the nearest before it. */
export function matchFrom(hits: readonly Hit[], turns: readonly Turn[], turnId?: string): Match | undefined {
  const later = new Set(turns.slice(turns.findIndex(({ id }) => id === turnId)).map(({ id }) => id));
  const hit = hits.find((candidate) => later.has(candidate.turnId));
  return hit ? { hit, nth: 0 } : matchAt(hits, -1);
}
