import * as vscode from 'vscode';
import type { Codex } from '../../services/codex/setup';
import { inform } from '../ui/dialogs';
import { updateSetting } from '../ui/settings';

/** Every conversation also imports these files when it loads. The command lets the user see the result at once. */
export async function importPersonalFiles(codex: Codex): Promise<void> {
  const { sourceHome, home } = codex;
  if (!sourceHome) return void inform(`Wheelhouse uses ${home} as it is.`);
  const notices = await codex.prepareHome();
  if (notices.length > 0) throw new Error(notices.map(({ text }) => text).join(' '));
  void inform(`Wheelhouse has the present settings, AGENTS.md, skills, rules and hooks of ${sourceHome}.`);
}

/** Reloads the window, because the Codex home cannot change while it is open. */
export async function useOwnHome({ sourceHome }: Codex): Promise<void> {
  if (!sourceHome) return;
  await updateSetting('codex', 'home', sourceHome);
  await vscode.commands.executeCommand('workbench.action.reloadWindow');
}
