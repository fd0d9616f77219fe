import { render } from 'preact';
import type { FromUsagePage, UsageReport } from '../../../shared/usage';
import '../../controls/base.css';
import { UsageDashboard, type UsageViewState } from './usage-dashboard';

declare function acquireVsCodeApi(): {
  postMessage(message: FromUsagePage): void;
  getState(): UsageViewState | undefined;
  setState(view: UsageViewState): void;
};

const api = acquireVsCodeApi();
const root = document.getElementById('root') ?? document.body;

const post = (message: FromUsagePage): void => api.postMessage(message);

function draw(report: UsageReport): void {
  // Without any price, a chart of the cost would be empty.
  const view = api.getState() ?? { grouping: 'model', measure: report.total.cost ? 'cost' : 'tokens' };
  const change = (changed: UsageViewState): void => {
    api.setState(changed);
    draw(report);
  };
  render(<UsageDashboard report={report} view={view} onView={change} post={post} />, root);
}

window.addEventListener('message', (event: MessageEvent<UsageReport>) => draw(event.data));
post('ready');
