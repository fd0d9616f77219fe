import * as vscode from 'vscode';
import type { EditorLog } from '../ui/log';
import { registerCommands } from '../ui/commands';
import type { Runtime } from '../runtime/runtime';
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
