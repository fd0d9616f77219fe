import * as vscode from 'vscode';
import type { CodexGui } from '../../services/other-tools/codex-gui';
import { count } from '../../shared/format';
import type { EditorRuntime } from '../runtime/editor-runtime';
import { askForGuiFile } from '../ui/codex-gui-file';
import { registerCommands } from '../ui/commands';
import type { EditorLog } from '../ui/log';
import { updateSetting } from '../ui/settings';
import { offerRuleSettings, registerPromptPreview, showPromptPreview } from './prompt-preview';

export function registerPromptRules(runtime: EditorRuntime, log: EditorLog): vscode.Disposable {
  const commands = {
    'promptRules.preview': () => showPromptPreview(runtime),
    'promptRules.import': () => importRules(runtime.services.codexGui),
  };
  return vscode.Disposable.from(registerPromptPreview(runtime), registerCommands(commands, log));
}

async function importRules(codexGui: CodexGui): Promise<void> {
  const file = await askForGuiFile('Import Prompt Rules', codexGui.defaultPaths.rules);
  if (!file) return;

  const { filters, injections, added } = await codexGui.importRules(file);
  await updateSetting('promptRules', 'filters', filters);
  await updateSetting('promptRules', 'injections', injections);
  const message = `Imported ${count(added, 'new rule')}. Rules apply only while their kind is switched on.`;
  void offerRuleSettings(message);
}
