import '@vscode/codicons/dist/codicon.css';
import { render } from 'preact';
import type { AttemptsTable, FromAttemptsPage } from '../../shared/attempts-table';
import '../controls/base.css';
import { AttemptsPage } from './attempts-page';

declare function acquireVsCodeApi(): {
  postMessage(message: FromAttemptsPage): void;
  setState(state: { readonly groupId: string }): void;
};

const api = acquireVsCodeApi();
const root = document.getElementById('root') ?? document.body;

const post = (message: FromAttemptsPage): void => api.postMessage(message);

window.addEventListener('message', ({ data: table }: MessageEvent<AttemptsTable>) => {
  // VS Code gives this back when it restores the tab after a reload.
  api.setState({ groupId: table.id });
  render(<AttemptsPage table={table} post={post} />, root);
});
post({ type: 'ready' });
void import('../controls/toolkit');
