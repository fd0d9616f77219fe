import {
  defaultRangeExtractor,
  elementScroll,
  observeElementOffset,
  observeElementRect,
  type Range,
  Virtualizer,
  type VirtualizerOptions,
} from '@tanstack/virtual-core';
import type { RefObject } from 'preact';
import { useLayoutEffect, useMemo, useReducer, useRef, useState } from 'preact/hooks';
import { estimateHeight, type TranscriptRow } from './rows';
import type { AutoScroll } from './use-auto-scroll';

type List = Virtualizer<HTMLDivElement, HTMLDivElement>;

/** Mounts only the rows near the view, and keeps the top one in place when rows above it come or go. */
export function useVirtualRows(
  scroller: RefObject<HTMLDivElement | null>,
  rows: readonly TranscriptRow[],
  paddingStart: number,
  autoScroll: AutoScroll,
  /** A row that stays mounted even when out of view, so that it can be scrolled to. */
  pinnedId?: string,
): List {
  const [, redraw] = useReducer<number, void>((renders) => renders + 1, 0);

  // A new `getItemKey` lays out every row again, so keep the old one while the row ids are unchanged.
  const keyed = useRef(rows);
  const keyedRows = useMemo(() => (haveSameIds(keyed.current, rows) ? keyed.current : rows), [rows]);
  keyed.current = keyedRows;
  const getItemKey = useMemo(() => (index: number) => keyedRows[index]?.id ?? index, [keyedRows]);

  const options: VirtualizerOptions<HTMLDivElement, HTMLDivElement> = {
    count: rows.length,
    getItemKey,
    estimateSize: (index) => estimateHeight(rows[index]),
    getScrollElement: () => scroller.current,
    rangeExtractor: (range) => withPinnedRows(range, rows, pinnedId),
    observeElementRect,
    observeElementOffset,
    scrollToFn: (...scroll) => autoScroll.adjust(() => elementScroll(...scroll)),
    onChange: () => redraw(),
    overscan: 6,
    paddingStart,
    paddingEnd: 12,
    anchorTo: 'end',
    // Disables the list's own following: useAutoScroll does that, and knows when the user has expanded something.
    scrollEndThreshold: -Infinity,
  };
  const [list] = useState(() => new Virtualizer(options));
  // Skip corrections while following: none is needed, and the list would replay a clamped one much later.
  list.shouldAdjustScrollPositionOnItemSizeChange = ({ key, start, end }) => {
    const top = list.scrollOffset ?? 0;
    return !autoScroll.following && (list.itemSizeCache.has(key) ? end <= top : start < top);
  };
  list.setOptions(options);
  useLayoutEffect(() => list._didMount(), [list]);
  useLayoutEffect(() => {
    list._willUpdate();
    autoScroll.afterLayout();
  });
  return list;
}

function haveSameIds(first: readonly TranscriptRow[], second: readonly TranscriptRow[]): boolean {
  return first.length === second.length && first.every((row, index) => row.id === second[index]?.id);
}

/** Unmounting the row that has the focus would send a keyboard user back to the top of the page. */
function withPinnedRows(range: Range, rows: readonly TranscriptRow[], pinnedId?: string): number[] {
  const focusedId = document.activeElement?.closest<HTMLElement>('[data-row]')?.dataset.row;
  const pinned = [focusedId, pinnedId].map((id) =>
    id === undefined ? -1 : rows.findIndex((row) => row.id === id),
  );
  return [...new Set([...defaultRangeExtractor(range), ...pinned])]
    .filter((index) => index >= 0)
    .sort((a, b) => a - b);
}
