import * as vscode from 'vscode';
import type { CodexSettings } from '../../services/codex/setup';

export function readCodexSettings(): CodexSettings {
  const noProxy = userSetting('http.noProxy');
  const { remoteName } = vscode.env;
  return {
    path: text(userSetting('wheelhouse.codex.path')),
    home: text(userSetting('wheelhouse.codex.home')),
    endpoint: text(userSetting('wheelhouse.codex.endpoint')),
    mirror: text(userSetting('wheelhouse.codex.mirror')),
    autoUpdate: userSetting('wheelhouse.codex.autoUpdate') !== false,
    proxy: text(userSetting('http.proxy')),
    noProxy: [noProxy].flat().filter((host) => typeof host === 'string'),
    // WSL shares its loopback ports with the Windows browser.
    remote: remoteName !== undefined && remoteName !== 'wsl',
  };
}

/** Ignores the workspace's value: a project must not choose which program runs, or where the login is sent. */
export function userSetting(key: string): unknown {
  return vscode.workspace.getConfiguration().inspect(key)?.globalValue;
}

/** settings.json can hold a value of any type. */
function text(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}
