import { render } from 'preact';
import type { FromUsagePage, UsageReport } from '../../../shared/usage';
import '../../controls/base.css';
import { UsagePage, type View } from './usage-page';

declare function acquireVsCodeApi(): {
  postMessage(message: FromUsagePage): void;
  getState(): View | undefined;
  setState(view: View): void;
};

const api = acquireVsCodeApi();
const root = document.getElementById('root') ?? document.body;

function draw(report: UsageReport): void {
  // Without any price, a chart of the cost would be empty.
  const view = api.getState() ?? { grouping: 'model', measure: report.total.cost ? 'cost' : 'tokens' };
  const change = (changed: View): void => {
    api.setState(changed);
    draw(report);
  };
  render(
    <UsagePage report={report} view={view} onView={change} ask={(message) => api.postMessage(message)} />,
    root,
  );
}

window.addEventListener('message', (event: MessageEvent<UsageReport>) => draw(event.data));
api.postMessage('ready');
