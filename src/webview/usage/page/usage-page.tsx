import type { VNode } from 'preact';
import { formatNumber } from '../../../shared/format';
import {
  isEmpty,
  NOTHING,
  tokensOf,
  type FromUsagePage,
  type Grouping,
  type Series,
  type Total,
  type UsageReport,
} from '../../../shared/usage';
import { costText, omissions, shortNumber } from '../../../shared/usage-text';
import { Chart, Swatch, type Measure } from './chart';
import './usage-page.css';

export interface View {
  readonly grouping: Grouping;
  readonly measure: Measure;
}

interface PageProps {
  readonly report: UsageReport;
  readonly view: View;
  readonly onView: (view: View) => void;
  readonly ask: (message: FromUsagePage) => void;
}

const MEASURES = { cost: 'Cost', tokens: 'Tokens' };
const GROUPINGS = { model: 'Model', account: 'Account' };

export function UsagePage({ report, view, onView, ask }: PageProps): VNode {
  const { days, total, faults } = report;
  const series = report.series[view.grouping];
  return (
    <main class="usage column">
      <h1>Usage</h1>
      <p class="muted">
        Costs are estimates at API list prices, not a bill. A ChatGPT plan is not billed by the token.{' '}
        <button type="button" class="link" onClick={() => ask('editPrices')}>
          Edit prices
        </button>
      </p>
      {faults.map((fault) => (
        <p key={fault} class="error-text" role="alert">
          {fault}
        </p>
      ))}
      <div class="figures">
        <Figure title="Today" total={days.at(-1)?.total ?? NOTHING} />
        <Figure title={`Last ${days.length} days`} total={total} />
      </div>
      {isEmpty(total) ? (
        <p>
          Nothing has been used in this time. Each turn that Wheelhouse runs will show here.{' '}
          <button type="button" class="link" onClick={() => ask('newConversation')}>
            Start a conversation
          </button>
        </p>
      ) : (
        <>
          <div class="switches">
            <Switch
              name="Show"
              labels={MEASURES}
              value={view.measure}
              onPick={(measure) => onView({ ...view, measure })}
            />
            <Switch
              name="By"
              labels={GROUPINGS}
              value={view.grouping}
              onPick={(grouping) => onView({ ...view, grouping })}
            />
          </div>
          <Chart days={days} series={series} measure={view.measure} />
          <Shares heading={GROUPINGS[view.grouping]} series={series} />
        </>
      )}
    </main>
  );
}

function Figure({ title, total }: { readonly title: string; readonly total: Total }): VNode {
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      <strong>{total.cost === undefined && !isEmpty(total) ? 'Cost unknown' : costText(total)}</strong>
      <div>{shortNumber(tokensOf(total))} tokens</div>
      {omissions(total).map((sentence) => (
        <div key={sentence} class="muted">
          {sentence}
        </div>
      ))}
    </section>
  );
}

interface SwitchProps<Value extends string> {
  readonly name: string;
  readonly labels: Readonly<Record<Value, string>>;
  readonly value: Value;
  readonly onPick: (value: Value) => void;
}

function Switch<Value extends string>({ name, labels, value, onPick }: SwitchProps<Value>): VNode {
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

function Shares({
  heading,
  series,
}: {
  readonly heading: string;
  readonly series: readonly Series[];
}): VNode {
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
                {shortNumber(tokens)}
              </td>
            ))}
            <td title={omissions(total).join('\n')}>{costText(total)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
