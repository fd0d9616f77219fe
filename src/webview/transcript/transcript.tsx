import type { VNode } from 'preact';
import { useCallback, useLayoutEffect, useMemo, useReducer, useRef, useState } from 'preact/hooks';
import type { PendingMessage } from '../../shared/conversation';
import type { ConversationView } from '../../shared/patches';
import { IconButton } from '../controls/buttons';
import { Find } from './find/find';
import { DisclosureContext, disclosuresOf, type Place } from '../controls/disclosure';
import { Earlier } from './earlier';
import { RowView } from './row-view';
import { buildRows, lastChangedRow, turnIdOf } from './rows';
import './transcript.css';
import { useFollow } from './use-follow';
import { useVirtualRows } from './use-virtual-rows';

/** Pixels above the first row, with and without the line that loads earlier turns. */
const TOP_PADDING = { earlier: 32, start: 4 };

interface TranscriptProps {
  readonly view: ConversationView;
  readonly outgoing: readonly PendingMessage[];
  /** The number of messages sent from this view. Each change scrolls to the end. */
  readonly sends: number;
  readonly hasOpenRun?: boolean;
}

export function Transcript({ view, outgoing, sends, hasOpenRun }: TranscriptProps): VNode {
  const { turns, hasEarlier, state } = view;
  const scroller = useRef<HTMLDivElement>(null);
  const follow = useFollow(scroller);
  const [openTurns] = useState(() => new Set<string>());
  const [toggles, countToggle] = useReducer<number, void>((total) => total + 1, 0);

  // A turn that ends while the user has scrolled up stays expanded, since they may be reading its steps.
  const watched = useRef<string | undefined>(undefined);
  const last = turns.at(-1);
  const runningId = last?.status === 'running' ? last.id : undefined;
  if (watched.current && watched.current !== runningId && !follow.following) openTurns.add(watched.current);
  watched.current = runningId;

  const rows = useMemo(
    () => buildRows({ turns, outgoing, state, openTurns, hasOpenRun }),
    [turns, outgoing, state, openTurns, toggles, hasOpenRun],
  );
  const [revealed, setRevealed] = useState<Place>();
  const padding = hasEarlier ? TOP_PADDING.earlier : TOP_PADDING.start;
  const list = useVirtualRows(scroller, rows, padding, follow, revealed?.rowId);

  const [open] = useState(() => new Map<string, boolean>());
  const disclosures = useMemo(
    () => ({ open, revealed, beforeToggle: follow.hold }),
    [open, revealed, follow],
  );
  const toggleTurn = useCallback(
    (turnId: string) => {
      follow.hold();
      if (!openTurns.delete(turnId)) openTurns.add(turnId);
      countToggle();
    },
    [follow, openTurns],
  );

  function reveal(place: Place): void {
    follow.hold();
    if (!rows.some(({ id }) => id === place.rowId)) openTurns.add(place.turnId);
    countToggle();
    for (const id of disclosuresOf(place)) open.set(id, true);
    setRevealed(place);
  }

  useLayoutEffect(follow.jumpToEnd, [follow, sends]);

  const firstId = turns[0]?.id;
  const turnInView = (): string | undefined => rows.slice(list.range?.startIndex).map(turnIdOf).find(Boolean);
  const lastChanged = useMemo(() => lastChangedRow(rows), [rows]);
  return (
    <div class="transcript">
      <h1 class="visually-hidden">Chat with Codex</h1>
      <Find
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
            <Earlier key={firstId} beforeTurnId={firstId} scroller={scroller} following={follow.following} />
          )}
          <DisclosureContext.Provider value={disclosures}>
            {list.getVirtualItems().map(({ index, start }) => {
              const row = rows[index];
              return (
                row && (
                  <div
                    key={row.id}
                    ref={list.measureElement}
                    class="row column"
                    data-index={index}
                    data-row={row.id}
                    style={{ top: `${start}px` }}
                  >
                    <RowView {...row} changesFollow={index < lastChanged} onToggleTurn={toggleTurn} />
                  </div>
                )
              );
            })}
          </DisclosureContext.Provider>
        </div>
      </div>
      {!follow.following && (
        <div class="jump-to-latest">
          <IconButton icon="arrow-down" label="Jump to latest" onClick={follow.jumpToEnd} />
        </div>
      )}
    </div>
  );
}
