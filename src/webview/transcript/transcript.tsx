import type { VNode } from 'preact';
import { useCallback, useLayoutEffect, useMemo, useReducer, useRef, useState } from 'preact/hooks';
import type { PendingMessage } from '../../shared/conversation';
import type { ConversationView } from '../../shared/patches';
import { IconButton } from '../controls/buttons';
import { FindWidget } from './find/find-widget';
import { DisclosureContext, disclosureIds, type RevealTarget } from '../controls/disclosure';
import { EarlierTurnsLoader } from './earlier-turns-loader';
import { RowView } from './row-view';
import { buildRows, lastChangedRow, rowTurnId } from './rows';
import './transcript.css';
import { useAutoScroll } from './use-auto-scroll';
import { useVirtualRows } from './use-virtual-rows';

/** Pixels above the first row, with and without the line that loads earlier turns. */
const TOP_PADDING = { earlier: 32, start: 4 };

interface TranscriptProps {
  readonly view: ConversationView;
  readonly outgoing: readonly PendingMessage[];
  /** The number of messages sent from this view. Each change scrolls to the end. */
  readonly sendCount: number;
  readonly hasOpenRun?: boolean;
}

export function Transcript({ view, outgoing, sendCount, hasOpenRun }: TranscriptProps): VNode {
  const { turns, hasEarlier, state } = view;
  const scroller = useRef<HTMLDivElement>(null);
  const autoScroll = useAutoScroll(scroller);
  const [openTurns] = useState(() => new Set<string>());
  const [toggles, countToggle] = useReducer<number, void>((total) => total + 1, 0);

  // A turn that ends while the user has scrolled up stays expanded, since they may be reading its steps.
  const lastRunningId = useRef<string | undefined>(undefined);
  const last = turns.at(-1);
  const runningId = last?.status === 'running' ? last.id : undefined;
  if (lastRunningId.current && lastRunningId.current !== runningId && !autoScroll.following)
    openTurns.add(lastRunningId.current);
  lastRunningId.current = runningId;

  const rows = useMemo(
    () => buildRows({ turns, outgoing, state, openTurns, hasOpenRun }),
    [turns, outgoing, state, openTurns, toggles, hasOpenRun],
  );
  const [revealed, setRevealed] = useState<RevealTarget>();
  const padding = hasEarlier ? TOP_PADDING.earlier : TOP_PADDING.start;
  const list = useVirtualRows(scroller, rows, padding, autoScroll, revealed?.rowId);

  const [open] = useState(() => new Map<string, boolean>());
  const disclosures = useMemo(
    () => ({ open, revealed, beforeToggle: autoScroll.pause }),
    [open, revealed, autoScroll],
  );
  const toggleTurn = useCallback(
    (turnId: string) => {
      autoScroll.pause();
      if (!openTurns.delete(turnId)) openTurns.add(turnId);
      countToggle();
    },
    [autoScroll, openTurns],
  );

  function reveal(target: RevealTarget): void {
    autoScroll.pause();
    if (!rows.some(({ id }) => id === target.rowId)) openTurns.add(target.turnId);
    countToggle();
    for (const id of disclosureIds(target)) open.set(id, true);
    setRevealed(target);
  }

  useLayoutEffect(autoScroll.jumpToEnd, [autoScroll, sendCount]);

  const firstId = turns[0]?.id;
  const turnInView = (): string | undefined =>
    rows.slice(list.range?.startIndex).map(rowTurnId).find(Boolean);
  const lastChanged = useMemo(() => lastChangedRow(rows), [rows]);
  return (
    <div class="transcript">
      <h1 class="visually-hidden">Chat with Codex</h1>
      <FindWidget
        {...{ turns, hasEarlier, scroller, turnInView }}
        onReveal={reveal}
        onClose={() => setRevealed(undefined)}
      />
      <div
        ref={scroller}
        class="transcript-scroller"
        role="log"
        aria-label="Conversation"
        aria-live="off"
        tabIndex={0}
      >
        <div class="transcript-rows" style={{ height: `${list.getTotalSize()}px` }}>
          {hasEarlier && firstId !== undefined && (
            <EarlierTurnsLoader
              key={firstId}
              beforeTurnId={firstId}
              scroller={scroller}
              following={autoScroll.following}
            />
          )}
          <DisclosureContext.Provider value={disclosures}>
            {list.getVirtualItems().map(({ index, start }) => {
              const row = rows[index];
              if (!row) return undefined;
              return (
                <div
                  key={row.id}
                  ref={list.measureElement}
                  class="row column"
                  data-index={index}
                  data-row={row.id}
                  style={{ top: `${start}px` }}
                >
                  <RowView {...row} hasLaterChanges={index < lastChanged} onToggleTurn={toggleTurn} />
                </div>
              );
            })}
          </DisclosureContext.Provider>
        </div>
      </div>
      {!autoScroll.following && (
        <div class="jump-to-latest">
          <IconButton icon="arrow-down" label="Jump to latest" onClick={autoScroll.jumpToEnd} />
        </div>
      )}
    </div>
  );
}
