import * as vscode from 'vscode';
import type { Codex } from '../../services/codex/setup/create-codex';
import { plainNotice } from '../ui/plain-text';

/** Every conversation also imports these files when it loads. The command lets the user see the result at once. */
export async function importPersonalFiles(codex: Codex): Promise<void> {
  const { followedHome, home } = codex;
  if (!followedHome) return tell(`Wheelhouse uses ${home} as it is.`);
  const notices = await codex.prepareHome();
  if (notices.length > 0) throw new Error(notices.map(({ text }) => text).join(' '));
  tell(`Wheelhouse has the present settings, AGENTS.md, skills, rules and hooks of ${followedHome}.`);
}

/** Reloads the window, because the Codex home cannot change while it is open. */
export async function useOwnHome({ followedHome }: Codex): Promise<void> {
  if (!followedHome) return;
  const settings = vscode.workspace.getConfiguration('wheelhouse.codex');
  await settings.update('home', followedHome, vscode.ConfigurationTarget.Global);
  await vscode.commands.executeCommand('workbench.action.reloadWindow');
}

function tell(message: string): void {
  void vscode.window.showInformationMessage(plainNotice(message));
}
