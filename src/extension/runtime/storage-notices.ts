import * as vscode from 'vscode';
import type { SetAside } from '../../services/platform/database/storage';
import { plainNotice } from '../ui/plain-text';

const TOLD_KEY = 'toldSetAside';

export async function tellOfDamage({ message }: Error): Promise<void> {
  if (
    await vscode.window.showErrorMessage(plainNotice(`Wheelhouse has stopped. ${message}`), 'Reload Window')
  )
    await vscode.commands.executeCommand('workbench.action.reloadWindow');
}

/** Warns once for each database moved to `damaged/`, including those that the CLI or the service moved. */
export function tellOfSetAside(all: readonly SetAside[], state: vscode.Memento): void {
  const told = state.get<string[]>(TOLD_KEY, []);
  const fresh = all.filter(({ path }) => !told.includes(path));
  if (fresh.length === 0) return;
  void state.update(
    TOLD_KEY,
    all.map(({ path }) => path),
  );
  for (const setAside of fresh) void tell(setAside);
}

async function tell({ path, message }: SetAside): Promise<void> {
  if (await vscode.window.showWarningMessage(plainNotice(message), 'Copy Path'))
    await vscode.env.clipboard.writeText(path);
}
