import * as vscode from 'vscode';
import type { InstallJob } from '../../services/codex/install';
import type { Services } from '../../services/create-services';
import { reconnectCodex } from '../codex/connect';
import { inform, offerCommand } from '../ui/dialogs';
import { escapeLinks } from '../ui/escape';

/** Runs an installer task with progress. Resolves with undefined if the user cancels. */
export async function runInstallTask<T>(
  { installs, codex }: Services,
  task: (job: InstallJob) => Promise<T>,
): Promise<{ result: T } | undefined> {
  // While Codex cannot start, the chat's banner shows the progress and Cancel, so no notification is needed.
  const { Window, Notification } = vscode.ProgressLocation;
  const location = codex.server.status.state === 'failed' ? Window : Notification;
  return vscode.window.withProgress({ location, title: 'Codex', cancellable: true }, (progress, token) => {
    token.onCancellationRequested(() => installs.cancel());
    return installs.run(task, (text) => progress.report({ message: escapeLinks(text) }));
  });
}

/** Runs a task that makes a version the active one, and says what is left to do. */
export async function switchVersion(
  services: Services,
  task: (job: InstallJob) => Promise<string>,
): Promise<void> {
  const wasDown = services.codex.server.status.state === 'failed';
  const done = await runInstallTask(services, task);
  // If Codex was down, it has just started with the new version, so no message is needed.
  if (done && (!wasDown || services.installer.override)) void reportInstalled(services, done.result);
}

export async function reportInstalled({ installer, codex }: Services, version: string): Promise<void> {
  const { override } = installer;
  if (override) {
    const message = `Codex ${version} is installed, but ${override.origin} names another program. Clear it to use this one.`;
    return void vscode.window.showWarningMessage(message);
  }
  const isRunning = codex.server.status.state === 'connected' && codex.managedVersion() !== version;
  if (!isRunning) return void vscode.window.showInformationMessage(`Wheelhouse uses Codex ${version}.`);
  const message = `Codex ${version} takes over when Codex next starts.`;
  await offerCommand(message, 'Restart Codex', 'wheelhouse.activateCodexUpdate');
}

/** Never interrupts a running turn for an update. */
export async function restartIfIdle({ codex }: Services, busy: boolean): Promise<void> {
  if (!busy) return reconnectCodex(codex, false);
  void inform('Codex is working. Restart it when its turns have ended.');
}
