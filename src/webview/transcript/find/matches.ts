import { countMatches, type OutputHit } from '../../../shared/find';
import { shownItems } from '../../../shared/plan-reply';
import type { Item, Turn } from '../../../shared/transcript';
import type { RevealTarget } from '../../controls/disclosure';
import { itemRowId } from '../rows';
import { searchableTexts } from './searchable-text';

/** The matches in one card, or in one page of its output. */
export interface FindHit extends RevealTarget {
  readonly count: number;
}

/** One match. It stays valid when turns are added before or after it. */
export interface FindMatch {
  readonly hit: FindHit;
  /** Counts from 0 within the hit. */
  readonly nth: number;
}

/** Returns a search function that caches its count per item, so that only a streaming reply is searched again. */
export function createSearcher(
  pattern: RegExp,
): (turns: readonly Turn[], outputs: readonly OutputHit[]) => FindHit[] {
  const counts = new WeakMap<Item, number>();
  const countIn = (item: Item): number => {
    const count =
      counts.get(item) ?? searchableTexts(item).reduce((sum, text) => sum + countMatches(text, pattern), 0);
    counts.set(item, count);
    return count;
  };
  return (turns, outputs) => {
    const pagesOf = Map.groupBy(outputs, ({ itemId }) => itemId);
    const hits: FindHit[] = [];
    for (const { id: turnId, items } of turns) {
      for (const item of shownItems({ items })) {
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

export function totalMatches(hits: readonly FindHit[]): number {
  return hits.reduce((sum, { count }) => sum + count, 0);
}

/** Counts from 0. Returns undefined if the match no longer exists. */
export function matchPosition(hits: readonly FindHit[], { hit, nth }: FindMatch): number | undefined {
  const index = hits.findIndex(
    ({ rowId, page, count }) => rowId === hit.rowId && page === hit.page && nth < count,
  );
  return index < 0 ? undefined : totalMatches(hits.slice(0, index)) + nth;
}

/** Wraps around at both ends. */
export function matchAt(hits: readonly FindHit[], position: number): FindMatch | undefined {
  const total = totalMatches(hits);
  let nth = ((position % total) + total) % total;
  for (const hit of hits) {
    if (nth < hit.count) return { hit, nth };
    nth -= hit.count;
  }
  return undefined;
}

/** The first match from that turn on, or else the nearest before it. */
export function nearestMatch(
  hits: readonly FindHit[],
  turns: readonly Turn[],
  turnId?: string,
): FindMatch | undefined {
  const later = new Set(turns.slice(turns.findIndex(({ id }) => id === turnId)).map(({ id }) => id));
  const hit = hits.find((candidate) => later.has(candidate.turnId));
  return hit ? { hit, nth: 0 } : matchAt(hits, -1);
}
