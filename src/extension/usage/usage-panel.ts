import * as vscode from 'vscode';
import type { UsageTracker } from '../../services/usage';
import type { FromUsagePage } from '../../shared/usage';
import { loadPage } from '../chat/load-page';
import { openMachineSettings } from '../ui/open';

/** The editor tab that shows the usage of the last 30 days. There is at most one. */
export class UsagePanel implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;

  constructor(private readonly extensionUri: vscode.Uri) {}

  show(usage: UsageTracker): void {
    if (this.panel) return this.panel.reveal();
    const panel = vscode.window.createWebviewPanel('wheelhouse.usage', 'Usage', vscode.ViewColumn.Active);
    const { webview } = panel;
    const send = (): void => void (panel.visible && webview.postMessage(usage.report()));
    const subscriptions = vscode.Disposable.from(
      usage.onChange(send),
      // VS Code destroys a hidden page, which sends `ready` again when it is shown.
      webview.onDidReceiveMessage((message: FromUsagePage) => {
        if (message === 'ready') send();
        if (message === 'newConversation') void vscode.commands.executeCommand('wheelhouse.newConversation');
        if (message === 'editPrices') void openMachineSettings('wheelhouse.usage');
      }),
    );
    panel.onDidDispose(() => {
      subscriptions.dispose();
      this.panel = undefined;
    });
    this.panel = panel;
    loadPage(webview, this.extensionUri, 'tab', 'usage');
  }

  dispose(): void {
    this.panel?.dispose();
  }
}
