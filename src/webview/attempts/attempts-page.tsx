import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { GroupAction } from '../../shared/attempts';
import {
  WINNER_ACTIONS,
  type AttemptRow,
  type AttemptsTable,
  type FromAttemptsPage,
  type WinnerAction,
} from '../../shared/attempts-table';
import { TONE_ICONS } from '../../shared/status-label';
import { Button } from '../controls/buttons';
import { Callout } from '../controls/callout';
import { Icon } from '../controls/icon';
import { AttemptCard } from './attempt-card';
import './attempts-page.css';

type Post = (message: FromAttemptsPage) => void;

const ACTION_LABELS: Readonly<Record<WinnerAction | GroupAction, string>> = {
  ...WINNER_ACTIONS,
  stop: 'Stop',
  resume: 'Resume',
  abandon: 'Abandon All',
};

export function AttemptsPage({ table, post }: { readonly table: AttemptsTable; readonly post: Post }): VNode {
  const { status, rows } = table;
  const winner = rows.find(({ isWinner }) => isWinner);
  const outcome = useRef<HTMLElement>(null);
  // The button that was pressed goes away, and the next step is among these.
  const choose = (number: number): void => {
    post({ type: 'choose', number });
    outcome.current?.focus();
  };
  return (
    <main class="attempts">
      <h1>{table.name}</h1>
      <p class="muted">{table.totals}</p>
      <section class="outcome" aria-label="Outcome" tabIndex={-1} ref={outcome}>
        <p class="toned" data-tone={status.tone} role="status">
          <Icon name={TONE_ICONS[status.tone]} />
          <span>
            {table.message} {table.result}
          </span>
        </p>
        {table.problem && <Callout severity="error" role="alert" detail={table.problem} />}
        <div class="actions">
          {winner &&
            table.resultActions.map((type) => (
              <Button
                key={type}
                secondary={type !== 'review'}
                onClick={() => post({ type, number: winner.number })}
              >
                {ACTION_LABELS[type]}
              </Button>
            ))}
          {table.groupActions.map((type) => (
            <Button key={type} secondary={type !== 'resume' || !!winner} onClick={() => post({ type })}>
              {ACTION_LABELS[type]}
            </Button>
          ))}
        </div>
      </section>
      <ComparePicker rows={rows.filter(({ hasFiles }) => hasFiles)} post={post} />
      <div class="attempt-cards">
        {rows.map((row) => (
          <AttemptCard
            key={row.number}
            row={row}
            onOpen={() => post({ type: 'open', number: row.number })}
            onChoose={() => choose(row.number)}
          />
        ))}
      </div>
    </main>
  );
}

/** Proposes the winner on the right and the next best on the left. `picked` has the right side first too. */
function ComparePicker({
  rows,
  post,
}: {
  readonly rows: readonly AttemptRow[];
  readonly post: Post;
}): VNode | null {
  const [picked, setPicked] = useState<readonly number[]>([]);
  const place = ({ isWinner, rank = rows.length }: AttemptRow): number => (isWinner ? 0 : rank);
  const proposed = rows.toSorted((a, b) => place(a) - place(b)).map(({ number }) => number);
  const [right, left] = new Set([...picked.filter((number) => proposed.includes(number)), ...proposed]);
  if (left === undefined || right === undefined) return null;

  const select = (label: string, value: number, onPick: (number: number) => void): VNode => (
    <select
      aria-label={label}
      value={value}
      onChange={({ currentTarget }) => onPick(Number(currentTarget.value))}
    >
      {rows.map(({ number }) => (
        <option key={number} value={number}>
          Attempt {number}
        </option>
      ))}
    </select>
  );
  return (
    <div class="compare" role="group" aria-label="Compare two attempts">
      {select('Left side', left, (number) => setPicked([number === right ? left : right, number]))}
      <Icon name="arrow-both" />
      {select('Right side', right, (number) => setPicked([number, number === left ? right : left]))}
      <Button secondary onClick={() => post({ type: 'compare', left, right })}>
        Compare
      </Button>
    </div>
  );
}
