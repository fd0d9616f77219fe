import * as vscode from 'vscode';
import type { InstallAction } from '../../shared/setup';
import type { IsBusy } from '../codex/confirm-interrupt';
import type { EditorRuntime } from '../runtime/editor-runtime';
import { registerCommands } from '../ui/commands';
import type { EditorLog } from '../ui/log';
import { askForArchive } from './ask-for-archive';
import { restartIfIdle, switchVersion } from './install-tasks';
import { checkForUpdates, manageVersions } from './manage-versions';

export function registerInstall(runtime: EditorRuntime, log: EditorLog, isBusy: IsBusy): vscode.Disposable {
  const commands: Record<InstallAction | 'updateCodex' | 'manageCodexVersions', () => unknown> = {
    async installCodex() {
      const { installer, installs } = runtime.services;
      // Ignore the second click of a double click.
      if (!installs.isWorking) await switchVersion(runtime.services, (job) => installer.install(job));
    },
    async installCodexFromFile() {
      const files = await askForArchive();
      if (files)
        await switchVersion(runtime.services, (job) => runtime.services.installer.importFile(job, files));
    },
    cancelCodexInstall: () => runtime.services.installs.cancel(),
    activateCodexUpdate: () => restartIfIdle(runtime.services, isBusy()),
    postponeCodexUpdate: () => runtime.services.installs.postpone(),
    updateCodex: () => checkForUpdates(runtime.services),
    manageCodexVersions: () => manageVersions(runtime.services),
  };
  return vscode.Disposable.from(
    registerCommands(commands, log),
    // Check for updates on focus instead of on a timer, since a window may stay open for days.
    vscode.window.onDidChangeWindowState(
      ({ focused }) => focused && runtime.loaded?.installs.checkForUpdate(),
    ),
  );
}
