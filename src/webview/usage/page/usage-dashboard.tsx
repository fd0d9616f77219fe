import type { VNode } from 'preact';
import { formatNumber } from '../../../shared/format';
import {
  isEmptyUsage,
  NO_USAGE,
  totalTokens,
  type FromUsagePage,
  type UsageGrouping,
  type UsageSeries,
  type UsageTotal,
  type UsageReport,
} from '../../../shared/usage';
import { formatCost, costOmissions, formatCompact } from '../../../shared/usage-text';
import { UsageChart, Swatch, type UsageMetric } from './chart';
import './usage-dashboard.css';

export interface UsageViewState {
  readonly grouping: UsageGrouping;
  readonly measure: UsageMetric;
}

interface PageProps {
  readonly report: UsageReport;
  readonly view: UsageViewState;
  readonly onView: (view: UsageViewState) => void;
  readonly post: (message: FromUsagePage) => void;
}

const MEASURES = { cost: 'Cost', tokens: 'Tokens' };
const GROUPINGS = { model: 'Model', account: 'Account' };

export function UsageDashboard({ report, view, onView, post }: PageProps): VNode {
  const { days, total, faults } = report;
  const series = report.series[view.grouping];
  return (
    <main class="usage column">
      <h1>Usage</h1>
      <p class="muted">
        Costs are estimates at API list prices, not a bill. A ChatGPT plan is not billed by the token.{' '}
        <button type="button" class="link" onClick={() => post('editPrices')}>
          Edit prices
        </button>
      </p>
      {faults.map((error) => (
        <p key={error} class="error-text" role="alert">
          {error}
        </p>
      ))}
      <div class="figures">
        <TotalCard title="Today" total={days.at(-1)?.total ?? NO_USAGE} />
        <TotalCard title={`Last ${days.length} days`} total={total} />
      </div>
      {isEmptyUsage(total) ? (
        <p>
          Nothing has been used in this time. Each turn that Wheelhouse runs will show here.{' '}
          <button type="button" class="link" onClick={() => post('newConversation')}>
            Start a conversation
          </button>
        </p>
      ) : (
        <>
          <div class="switches">
            <RadioSwitch
              name="Show"
              labels={MEASURES}
              value={view.measure}
              onPick={(measure) => onView({ ...view, measure })}
            />
            <RadioSwitch
              name="By"
              labels={GROUPINGS}
              value={view.grouping}
              onPick={(grouping) => onView({ ...view, grouping })}
            />
          </div>
          <UsageChart days={days} series={series} measure={view.measure} />
          <BreakdownTable heading={GROUPINGS[view.grouping]} series={series} />
        </>
      )}
    </main>
  );
}

function TotalCard({ title, total }: { readonly title: string; readonly total: UsageTotal }): VNode {
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      <strong>{total.cost === undefined && !isEmptyUsage(total) ? 'Cost unknown' : formatCost(total)}</strong>
      <div>{formatCompact(totalTokens(total))} tokens</div>
      {costOmissions(total).map((sentence) => (
        <div key={sentence} class="muted">
          {sentence}
        </div>
      ))}
    </section>
  );
}

interface RadioSwitchProps<Value extends string> {
  readonly name: string;
  readonly labels: Readonly<Record<Value, string>>;
  readonly value: Value;
  readonly onPick: (value: Value) => void;
}

function RadioSwitch<Value extends string>({ name, labels, value, onPick }: RadioSwitchProps<Value>): VNode {
  return (
    <div class="switch" role="radiogroup" aria-label={name}>
      <span class="muted">{name}</span>
      {(Object.keys(labels) as Value[]).map((id) => (
        <label key={id}>
          <input type="radio" name={name} checked={id === value} onChange={() => onPick(id)} />
          {labels[id]}
        </label>
      ))}
    </div>
  );
}

type BreakdownProps = { readonly heading: string; readonly series: readonly UsageSeries[] };

function BreakdownTable({ heading, series }: BreakdownProps): VNode {
  return (
    <table>
      <caption>All 30 days</caption>
      <thead>
        <tr>
          {[heading, 'Input', 'Cached', 'Output', 'Estimated cost'].map((title) => (
            <th key={title} scope="col">
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {series.map(({ name, total }, index) => (
          <tr key={index}>
            <th scope="row">
              <Swatch index={index} />
              {name}
            </th>
            {[total.input + total.cacheWrite, total.cachedInput, total.output].map((tokens, column) => (
              <td key={column} title={formatNumber(tokens)}>
                {formatCompact(tokens)}
              </td>
            ))}
            <td title={costOmissions(total).join('\n')}>{formatCost(total)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
