import * as vscode from 'vscode';
import type { EditorRuntime } from '../runtime/editor-runtime';
import { registerCommands } from '../ui/commands';
import type { EditorLog } from '../ui/log';
import { onSettingsChange } from '../ui/settings';
import { UsagePanel } from './usage-panel';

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
