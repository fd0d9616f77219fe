import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import {
  isEmptyUsage,
  NO_USAGE,
  totalTokens,
  type UsageSeries,
  type UsageTotal,
  type UsageReport,
} from '../../../shared/usage';
import { formatDollars, costOmissions, formatCompact, usageSummary } from '../../../shared/usage-text';
import './chart.css';

export type UsageMetric = 'cost' | 'tokens';

const COLORS = ['blue', 'green', 'purple', 'red', 'yellow'];
const LABEL_EVERY_DAYS = 7;

interface ChartProps {
  readonly days: UsageReport['days'];
  readonly series: readonly UsageSeries[];
  readonly measure: UsageMetric;
}

/** A stacked bar for each day. To the keyboard and a screen reader it is a list with one tab stop. */
export function UsageChart({ days, series, measure }: ChartProps): VNode {
  const last = days.length - 1;
  const [selected, setSelected] = useState(last);
  const amount = (total = NO_USAGE): number => (measure === 'cost' ? (total.cost ?? 0) : totalTokens(total));
  const top = roundUp(Math.max(...days.map(({ total }) => amount(total)), measure === 'cost' ? 0.02 : 2));
  const sharesOf = (day: number): { name: string; index: number; total: UsageTotal }[] =>
    series
      .map(({ name, days: totals }, index) => ({ name, index, total: totals[day] ?? NO_USAGE }))
      .filter(({ total }) => !isEmptyUsage(total));
  const describe = (day: number): string => {
    const { date = '', total = NO_USAGE } = days[day] ?? {};
    return `${dateText(date)}: ${isEmptyUsage(total) ? 'nothing used' : usageSummary(total)}`;
  };

  function onKeyDown(event: KeyboardEvent): void {
    const day = { ArrowLeft: selected - 1, ArrowRight: selected + 1, Home: 0, End: last }[event.key];
    if (day === undefined) return;
    event.preventDefault();
    setSelected(Math.min(Math.max(day, 0), last));
  }

  return (
    <div class="chart">
      <div class="scale" aria-hidden="true">
        {[top, top / 2, 0].map((mark) => (
          <span key={mark}>{measure === 'cost' ? formatDollars(mark) : formatCompact(mark)}</span>
        ))}
      </div>
      <div
        class="bars"
        role="listbox"
        tabIndex={0}
        aria-label="Usage by day"
        aria-orientation="horizontal"
        aria-activedescendant={`day-${selected}`}
        onKeyDown={onKeyDown}
      >
        {days.map(({ date, total }, day) => (
          <div
            key={date}
            id={`day-${day}`}
            class="day"
            role="option"
            aria-selected={day === selected}
            aria-label={[
              `${describe(day)}.`,
              ...sharesOf(day).map((share) => `${share.name}: ${usageSummary(share.total)}.`),
              ...costOmissions(total),
            ].join(' ')}
            onPointerMove={() => setSelected(day)}
            onClick={() => setSelected(day)}
          >
            {sharesOf(day)
              .filter((share) => amount(share.total) > 0)
              .map(({ index, total: share }) => (
                <Swatch key={index} index={index} height={`${(amount(share) / top) * 100}%`} />
              ))}
            {measure === 'cost' && costOmissions(total).length > 0 && <span class="incomplete">?</span>}
            {(last - day) % LABEL_EVERY_DAYS === 0 && <span class="date">{dateText(date)}</span>}
          </div>
        ))}
      </div>
      <div class="chosen-day" aria-hidden="true">
        <strong>{describe(selected)}</strong>
        {sharesOf(selected).map(({ name, index, total }) => (
          <span key={index}>
            <Swatch index={index} />
            {name} <span class="muted">{usageSummary(total)}</span>
          </span>
        ))}
      </div>
    </div>
  );
}

/** A theme has few chart colours, so later series reuse them with stripes. */
export function Swatch({ index, height }: { readonly index: number; readonly height?: string }): VNode {
  const backgroundColor = `var(--vscode-charts-${COLORS[index % COLORS.length] ?? 'blue'})`;
  return (
    <i class={index < COLORS.length ? 'swatch' : 'swatch striped'} style={{ backgroundColor, height }} />
  );
}

/** Rounds up to a number whose half is also round, for the middle label of the axis. */
function roundUp(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(value));
  return ([1, 2, 4, 6, 8].find((step) => step * unit >= value) ?? 10) * unit;
}

function dateText(date: string): string {
  return new Date(date).toLocaleDateString('en-US', { month: 'short', day: 'numeric', timeZone: 'UTC' });
}
