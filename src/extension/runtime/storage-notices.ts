import * as vscode from 'vscode';
import type { QuarantinedDatabase } from '../../services/platform/database/storage';
import { escapeLinks } from '../ui/escape';

const NOTIFIED_KEY = 'toldSetAside';

export async function notifyDamage({ message }: Error): Promise<void> {
  const text = escapeLinks(`Wheelhouse has stopped. ${message}`);
  if (await vscode.window.showErrorMessage(text, 'Reload Window'))
    await vscode.commands.executeCommand('workbench.action.reloadWindow');
}

/** Warns once for each database moved to `damaged/`, including those that the CLI or the service moved. */
export function notifyMovedDatabases(all: readonly QuarantinedDatabase[], state: vscode.Memento): void {
  const notified = state.get<string[]>(NOTIFIED_KEY, []);
  const unseen = all.filter(({ path }) => !notified.includes(path));
  if (unseen.length === 0) return;
  const paths = all.map(({ path }) => path);
  void state.update(NOTIFIED_KEY, paths);
  for (const moved of unseen) void notifyMoved(moved);
}

async function notifyMoved({ path, message }: QuarantinedDatabase): Promise<void> {
  if (await vscode.window.showWarningMessage(escapeLinks(message), 'Copy Path'))
    await vscode.env.clipboard.writeText(path);
}
