import * as vscode from 'vscode';
import type { UsageTracker } from '../../services/usage';
import type { FromUsagePage } from '../../shared/usage';
import { loadPage } from '../chat/load-page';
import type { EditorRuntime } from '../runtime/editor-runtime';
import { registerCommands } from '../ui/commands';
import type { EditorLog } from '../ui/log';
import { openMachineSettings } from '../ui/open';
import { onSettingsChange } from '../ui/settings';

export function registerUsage(
  runtime: EditorRuntime,
  extensionUri: vscode.Uri,
  log: EditorLog,
): vscode.Disposable {
  const page = new UsagePanel(extensionUri);
  return vscode.Disposable.from(
    page,
    registerCommands({ showUsage: () => page.show(runtime.services.usage) }, log),
    onSettingsChange('usage', () => runtime.loaded?.usage.invalidate()),
  );
}

/** The editor tab that shows the usage of the last 30 days. There is at most one. */
class UsagePanel implements vscode.Disposable {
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
