import * as vscode from 'vscode';
import type { Attempts } from '../../services/automation/attempts';
import { SerialQueue } from '../../services/platform/serial-queue';
import { attemptsTable, type FromAttemptsPage } from '../../shared/attempts-table';
import { firstLine } from '../../shared/format';
import { loadPage } from '../chat/load-page';
import { runCommand } from '../ui/commands';
import { showError } from '../ui/dialogs';
import { compareAttempts } from './compare-attempts';

export const ATTEMPTS_VIEW = 'wheelhouse.attempts';

const MAX_TITLE_CHARS = 30;
const TICK_MS = 1000;

/** The editor tabs that show attempts side by side. A group has at most one. */
export class AttemptsPanels implements vscode.WebviewPanelSerializer<{ groupId?: unknown } | undefined> {
  private readonly panels = new Map<string, vscode.WebviewPanel>();

  constructor(
    private readonly attempts: () => Attempts,
    private readonly extensionUri: vscode.Uri,
  ) {}

  show(groupId: string): void {
    const open = this.panels.get(groupId);
    if (open) return open.reveal();
    this.attach(
      vscode.window.createWebviewPanel(ATTEMPTS_VIEW, 'Attempts', vscode.ViewColumn.Active),
      groupId,
    );
  }

  async deserializeWebviewPanel(panel: vscode.WebviewPanel, state?: { groupId?: unknown }): Promise<void> {
    const group = typeof state?.groupId === 'string' ? await this.attempts().get(state.groupId) : undefined;
    if (group && !this.panels.has(group.id)) this.attach(panel, group.id);
    else panel.dispose();
  }

  private attach(panel: vscode.WebviewPanel, groupId: string): void {
    const attempts = this.attempts();
    const { webview } = panel;
    const isShown = (): boolean => this.panels.get(groupId) === panel && panel.visible;
    let tick: NodeJS.Timeout | undefined;
    const refresh: () => Promise<void> = new SerialQueue().coalesce(async () => {
      const group = isShown() ? await attempts.get(groupId) : undefined;
      if (!group || !isShown()) return;
      panel.title = `Attempts: ${firstLine(group.name, MAX_TITLE_CHARS)}`;
      void webview.postMessage(attemptsTable(group));
      clearTimeout(tick);
      // The times go on between changes.
      if (group.status === 'running') tick = setTimeout(() => void refresh().catch(showError), TICK_MS);
    });
    const subscriptions = vscode.Disposable.from(
      attempts.onChange((id) => id === groupId && void refresh().catch(showError)),
      // VS Code destroys a hidden page, which sends `ready` again when it is shown.
      webview.onDidReceiveMessage((message: FromAttemptsPage) =>
        (message.type === 'ready' ? refresh() : handle(attempts, groupId, message)).catch(showError),
      ),
    );
    panel.onDidDispose(() => {
      clearTimeout(tick);
      subscriptions.dispose();
      this.panels.delete(groupId);
    });
    this.panels.set(groupId, panel);
    loadPage(webview, this.extensionUri, 'tab', 'attempts');
  }
}

/** The page names an attempt by its number, so it can reach no run outside its group. */
async function handle(attempts: Attempts, groupId: string, message: FromAttemptsPage): Promise<void> {
  const runIdOf = async (number: number): Promise<string> => {
    const run = (await attempts.get(groupId))?.attempts.find((each) => each.number === number)?.run;
    if (!run) throw new Error(`Attempt ${number} has not begun.`);
    return run.id;
  };
  switch (message.type) {
    case 'ready':
      return;
    case 'stop':
    case 'resume':
    case 'abandon':
      return runCommand(`attempts.${message.type}`, { groupId });
    case 'compare':
      return compareAttempts(attempts, groupId, message.left, message.right);
    case 'choose':
      return void (await attempts.choose(groupId, await runIdOf(message.number)));
    case 'open':
    case 'review':
    case 'apply':
    case 'createBranch':
    case 'createPullRequest':
      return runCommand(`run.${message.type}`, { runId: await runIdOf(message.number) });
  }
}
