import * as vscode from 'vscode';
import type { CodexSettings } from '../../services/codex/setup';
import { parseSettings, type Settings, type SettingsSection } from '../../shared/settings';

export function readSettings<Section extends SettingsSection>(section: Section): Settings<Section> {
  const all = vscode.workspace.getConfiguration(`wheelhouse.${section}`);
  return parseSettings(section, (name, { userOnly }) =>
    userOnly ? all.inspect(name)?.globalValue : all.get(name),
  );
}

/** Writes to the user's settings. Undefined removes the setting. */
export function updateSetting<Section extends SettingsSection>(
  section: Section,
  name: keyof Settings<Section> & string,
  value: unknown,
): Thenable<void> {
  const all = vscode.workspace.getConfiguration(`wheelhouse.${section}`);
  return all.update(name, value, vscode.ConfigurationTarget.Global);
}

export function onSettingsChange(section: SettingsSection, listener: () => void): vscode.Disposable {
  return vscode.workspace.onDidChangeConfiguration((change) => {
    if (change.affectsConfiguration(`wheelhouse.${section}`)) listener();
  });
}

/** Adds the editor's own proxy settings. As with ours, the workspace's values are ignored. */
export function readCodexSettings(): CodexSettings {
  const http = vscode.workspace.getConfiguration('http');
  const proxy = http.inspect('proxy')?.globalValue;
  const { remoteName } = vscode.env;
  return {
    ...readSettings('codex'),
    proxy: typeof proxy === 'string' ? proxy : undefined,
    noProxy: [http.inspect('noProxy')?.globalValue].flat().filter((host) => typeof host === 'string'),
    // WSL shares its loopback ports with the Windows browser.
    remote: remoteName !== undefined && remoteName !== 'wsl',
  };
}
