import * as vscode from 'vscode';
import type { EditorLog } from '../codex/log';
import { registerCommands } from '../commands';
import type { Runtime } from '../runtime';
import { UsagePage } from './usage-page';

export function registerUsage(runtime: Runtime, extensionUri: vscode.Uri, log: EditorLog): vscode.Disposable {
  const page = new UsagePage(extensionUri);
  return vscode.Disposable.from(
    page,
    registerCommands({ showUsage: () => page.show(runtime.services.usage) }, log),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('wheelhouse.usage')) runtime.loaded?.usage.invalidate();
    }),
  );
}
