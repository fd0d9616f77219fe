import type { VNode } from 'preact';
import { memo } from '../host/memo';
import { ItemCard } from '../cards/item-card';
import { OpeningMessage } from '../cards/messages/opening-message';
import { TurnChangesCard } from '../cards/changes/turn-changes';
import {
  CapacityNote,
  FailureCard,
  ProviderWaitCard,
  QuotaWaitCard,
  RetryCountdown,
} from '../cards/turn-failure';
import { StepsToggle, InterruptedNote, WorkingIndicator } from '../cards/turn-status';
import { OutgoingMessageCard } from '../cards/messages/user-message';
import { TurnUsage } from '../usage/turn-usage';
import type { TranscriptRow } from './rows';

type RowProps = TranscriptRow & {
  /** Whether this row's turn, or a later one, has changes that can be undone. */
  readonly hasLaterChanges: boolean;
  readonly onToggleTurn: (turnId: string) => void;
};

/** Takes a row's fields as separate props, because a turn's row objects are rebuilt whenever an item changes. */
export const RowView = memo((row: RowProps): VNode => (
  <>
    {content(row)}
    {row.usageTurnId !== undefined && <TurnUsage turnId={row.usageTurnId} />}
  </>
));

function content(row: RowProps): VNode {
  switch (row.kind) {
    case 'item':
      if (row.startsTurnId && row.item.kind === 'user') {
        const { id, startsTurnId, item, hasLaterChanges } = row;
        return <OpeningMessage id={id} turnId={startsTurnId} item={item} hasChanges={hasLaterChanges} />;
      }
      return (
        <div class={row.place} data-kind={row.item.kind}>
          <ItemCard id={row.id} item={row.item} isResult={row.place === 'result'} asStep={row.asStep} />
        </div>
      );
    case 'changes':
      return <TurnChangesCard turnId={row.turnId} changes={row.changes} />;
    case 'fold':
      return <StepsToggle {...row} onToggle={() => row.onToggleTurn(row.turnId)} />;
    case 'failure':
      if (row.retry?.waitsForQuota) return <QuotaWaitCard retry={row.retry} />;
      if (row.retry) return <RetryCountdown key={row.retry.at} retry={row.retry} />;
      return <FailureCard failure={row.failure} actionable={row.actionable} />;
    case 'atCapacity':
      return <CapacityNote times={row.times} />;
    case 'interrupted':
      return <InterruptedNote actionable={row.actionable} />;
    case 'outgoing':
      return <OutgoingMessageCard message={row.message} />;
    case 'working': {
      const { waiting, startedAt, wait } = row;
      const isAnnounced = wait?.kind === 'announced';
      return (
        <>
          {wait && !isAnnounced && !waiting && <ProviderWaitCard wait={wait} />}
          <WorkingIndicator waiting={waiting} startedAt={startedAt} wait={isAnnounced ? wait : undefined} />
        </>
      );
    }
  }
}
