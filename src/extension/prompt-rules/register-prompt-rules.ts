import * as vscode from 'vscode';
import type { PromptRules } from '../../services/codex/prompt-rules';
import { count } from '../../shared/format';
import type { EditorRuntime } from '../runtime/editor-runtime';
import { RULES_SECTION } from '../runtime/prompt-rule-settings';
import { askForGuiFile } from '../ui/codex-gui-file';
import { registerCommands } from '../ui/commands';
import type { EditorLog } from '../ui/log';
import { offerRuleSettings, registerPromptPreview, showPromptPreview } from './prompt-preview';

export function registerPromptRules(runtime: EditorRuntime, log: EditorLog): vscode.Disposable {
  const commands = {
    'promptRules.preview': () => showPromptPreview(runtime),
    'promptRules.import': () => importRules(runtime.services.promptRules),
  };
  return vscode.Disposable.from(registerPromptPreview(runtime), registerCommands(commands, log));
}

async function importRules(rules: PromptRules): Promise<void> {
  const file = await askForGuiFile('Import Prompt Rules', rules.guiFile);
  if (!file) return;

  const { filters, injections, added } = await rules.import(file);
  const settings = vscode.workspace.getConfiguration(RULES_SECTION);
  await settings.update('filters', filters, vscode.ConfigurationTarget.Global);
  await settings.update('injections', injections, vscode.ConfigurationTarget.Global);
  void offerRuleSettings(
    `Imported ${count(added, 'new rule')}. Rules apply only while their kind is switched on.`,
  );
}
