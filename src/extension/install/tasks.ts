import * as vscode from 'vscode';
import type { Services } from '../../services/create-services';
import type { Job } from '../../services/codex/install/job';
import { reconnect } from '../codex/connect';
import { plainNotice } from '../ui/plain-text';

/** Runs a task of the installer with progress. Nothing means that the user cancelled it. */
export async function withProgress<T>(
  { installs, codex }: Services,
  task: (job: Job) => Promise<T>,
): Promise<{ result: T } | undefined> {
  // While Codex cannot start, the chat's banner has the progress and the Cancel button.
  const { Window, Notification } = vscode.ProgressLocation;
  const location = codex.server.status.state === 'failed' ? Window : Notification;
  return vscode.window.withProgress({ location, title: 'Codex', cancellable: true }, (progress, token) => {
    token.onCancellationRequested(() => installs.cancel());
    return installs.run(task, (text) => progress.report({ message: plainNotice(text) }));
  });
}

/** Runs a task that makes a version the active one, and says what is left to do. */
export async function switchVersion(services: Services, task: (job: Job) => Promise<string>): Promise<void> {
  const wasDown = services.codex.server.status.state === 'failed';
  const done = await withProgress(services, task);
  // A Codex that was down has just started, which says enough.
  if (done && (!wasDown || services.installer.override)) void announce(services, done.result);
}

export async function announce({ installer, codex }: Services, version: string): Promise<void> {
  const { override } = installer;
  if (override) {
    const message = `Codex ${version} is installed, but ${override.origin} names another program. Clear it to use this one.`;
    return void vscode.window.showWarningMessage(message);
  }
  const isRunning = codex.server.status.state === 'connected' && codex.managedVersion() !== version;
  if (!isRunning) return void vscode.window.showInformationMessage(`Wheelhouse uses Codex ${version}.`);
  const message = `Codex ${version} takes over when Codex next starts.`;
  if (await vscode.window.showInformationMessage(message, 'Restart Codex'))
    await vscode.commands.executeCommand('wheelhouse.activateCodexUpdate');
}

/** An update is never worth a turn. */
export async function restartIfIdle({ codex }: Services, busy: boolean): Promise<void> {
  if (!busy) return reconnect(codex, false);
  void vscode.window.showInformationMessage('Codex is working. Restart it when its turns have ended.');
}
