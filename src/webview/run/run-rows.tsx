import type { VNode } from 'preact';
import type { RunCardRow } from '../../shared/run-card';
import { TONE_ICONS, type Tone } from '../../shared/status-label';
import { Icon } from '../controls/icon';
import { formatNumber } from '../text/format';

/** Rows are capped, since deleting a suite can report thousands of missing tests. */
const MAX_ROWS = 100;

export const TONE_LABELS: Readonly<Record<Tone, string>> = {
  pending: 'open',
  running: 'in progress',
  good: 'passed',
  bad: 'failed',
  waiting: 'waits for you',
  skipped: 'skipped',
  outdated: 'not current',
};

export function ToneIcon({ tone }: { readonly tone: Tone }): VNode {
  return <Icon name={TONE_ICONS[tone]} />;
}

interface RowsProps {
  readonly name: string;
  readonly rows: readonly RunCardRow[];
  readonly buttons?: (row: RunCardRow) => VNode | undefined;
}

export function RunRows({ name, rows, buttons }: RowsProps): VNode {
  return (
    <ul class="run-rows" aria-label={name}>
      {rows.slice(0, MAX_ROWS).map((row) => (
        <li key={row.id} data-tone={row.tone}>
          <ToneIcon tone={row.tone} />
          <span class="visually-hidden">{TONE_LABELS[row.tone]}: </span>
          <span class="plain-text">
            {row.title} <span class="muted">{row.label}</span>
          </span>
          {buttons?.(row)}
        </li>
      ))}
      {rows.length > MAX_ROWS && (
        <li class="muted">and {formatNumber(rows.length - MAX_ROWS)} more in the Runs view</li>
      )}
    </ul>
  );
}
