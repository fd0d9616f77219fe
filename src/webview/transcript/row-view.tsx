import type { VNode } from 'preact';
import { memo } from '../host/memo';
import { ItemCard } from '../cards/item-card';
import { OpeningMessage } from '../cards/opening-message';
import { TurnChangesCard } from '../cards/turn-changes';
import { AtCapacity, Failure, RetryCountdown } from '../cards/turn-failure';
import { Fold, Interrupted, Working } from '../cards/turn-status';
import { OutgoingMessage } from '../cards/user-message';
import { TurnUsage } from '../usage/turn-usage';
import type { Row } from './rows';

type RowProps = Row & {
  /** Whether this row's turn, or a later one, has changes that can be undone. */
  readonly changesFollow: boolean;
  readonly onToggleTurn: (turnId: string) => void;
};

/** Takes a row's fields as separate props, because a turn's row objects are rebuilt whenever an item changes. */
export const RowView = memo((row: RowProps): VNode => (
  <>
    {content(row)}
    {row.usageOf !== undefined && <TurnUsage turnId={row.usageOf} />}
  </>
));

function content(row: RowProps): VNode {
  switch (row.kind) {
    case 'item':
      if (row.begins && row.item.kind === 'user')
        return (
          <OpeningMessage id={row.id} turnId={row.begins} item={row.item} hasChanges={row.changesFollow} />
        );
      return (
        <div class={row.place} data-kind={row.item.kind}>
          <ItemCard id={row.id} item={row.item} isResult={row.place === 'result'} asStep={row.asStep} />
        </div>
      );
    case 'changes':
      return <TurnChangesCard turnId={row.turnId} changes={row.changes} />;
    case 'fold':
      return <Fold {...row} onToggle={() => row.onToggleTurn(row.turnId)} />;
    case 'failure':
      if (row.retry) return <RetryCountdown key={row.retry.at} retry={row.retry} />;
      return <Failure failure={row.failure} actionable={row.actionable} />;
    case 'atCapacity':
      return <AtCapacity times={row.times} />;
    case 'interrupted':
      return <Interrupted actionable={row.actionable} />;
    case 'outgoing':
      return <OutgoingMessage message={row.message} />;
    case 'working':
      return <Working waiting={row.waiting} startedAt={row.startedAt} />;
  }
}
