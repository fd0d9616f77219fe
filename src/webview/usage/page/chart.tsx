import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { isEmpty, NOTHING, tokensOf, type Series, type Total, type UsageReport } from '../../../shared/usage';
import { dollars, omissions, shortNumber, summaryText } from '../../../shared/usage-text';
import './chart.css';

export type Measure = 'cost' | 'tokens';

const COLORS = ['blue', 'green', 'purple', 'red', 'yellow'];
const LABEL_EVERY_DAYS = 7;

interface ChartProps {
  readonly days: UsageReport['days'];
  readonly series: readonly Series[];
  readonly measure: Measure;
}

/** A stacked bar for each day. To the keyboard and a screen reader it is a list with one tab stop. */
export function Chart({ days, series, measure }: ChartProps): VNode {
  const last = days.length - 1;
  const [chosen, choose] = useState(last);
  const amount = (total = NOTHING): number => (measure === 'cost' ? (total.cost ?? 0) : tokensOf(total));
  const top = roundUp(Math.max(...days.map(({ total }) => amount(total)), measure === 'cost' ? 0.02 : 2));
  const sharesOf = (day: number): { name: string; index: number; total: Total }[] =>
    series
      .map(({ name, days: totals }, index) => ({ name, index, total: totals[day] ?? NOTHING }))
      .filter(({ total }) => !isEmpty(total));
  const describe = (day: number): string => {
    const { date = '', total = NOTHING } = days[day] ?? {};
    return `${dateText(date)}: ${isEmpty(total) ? 'nothing used' : summaryText(total)}`;
  };

  function onKeyDown(event: KeyboardEvent): void {
    const moves: Record<string, number> = {
      ArrowLeft: chosen - 1,
      ArrowRight: chosen + 1,
      Home: 0,
      End: last,
    };
    const day = moves[event.key];
    if (day === undefined) return;
    event.preventDefault();
    choose(Math.min(Math.max(day, 0), last));
  }

  return (
    <div class="chart">
      <div class="scale" aria-hidden="true">
        {[top, top / 2, 0].map((mark) => (
          <span key={mark}>{measure === 'cost' ? dollars(mark) : shortNumber(mark)}</span>
        ))}
      </div>
      <div
        class="bars"
        role="listbox"
        tabIndex={0}
        aria-label="Usage by day"
        aria-orientation="horizontal"
        aria-activedescendant={`day-${chosen}`}
        onKeyDown={onKeyDown}
      >
        {days.map(({ date, total }, day) => (
          <div
            key={date}
            id={`day-${day}`}
            class="day"
            role="option"
            aria-selected={day === chosen}
            aria-label={[
              `${describe(day)}.`,
              ...sharesOf(day).map((share) => `${share.name}: ${summaryText(share.total)}.`),
              ...omissions(total),
            ].join(' ')}
            onPointerMove={() => choose(day)}
            onClick={() => choose(day)}
          >
            {sharesOf(day)
              .filter((share) => amount(share.total) > 0)
              .map(({ index, total: share }) => (
                <Swatch key={index} index={index} height={`${(amount(share) / top) * 100}%`} />
              ))}
            {measure === 'cost' && omissions(total).length > 0 && <span class="incomplete">?</span>}
            {(last - day) % LABEL_EVERY_DAYS === 0 && <span class="date">{dateText(date)}</span>}
          </div>
        ))}
      </div>
      <div class="chosen-day" aria-hidden="true">
        <strong>{describe(chosen)}</strong>
        {sharesOf(chosen).map(({ name, index, total }) => (
          <span key={index}>
            <Swatch index={index} />
            {name} <span class="muted">{summaryText(total)}</span>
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
