import * as vscode from 'vscode';
import type { Codex } from '../../services/codex/setup';
import { blockingBanner, setupFailure } from '../../shared/failure-text';
import type { Banner } from '../../shared/setup';
import { browseFile, withStatusBar } from '../ui/dialogs';
import { escapeLinks } from '../ui/escape';
import { updateSetting } from '../ui/settings';
import { confirmInterrupt, type IsBusy } from './confirm-interrupt';

const STATUS_MS = 4000;

export async function reconnectCodex(codex: Codex, busy: boolean): Promise<void> {
  if (!(await confirmInterrupt(busy, 'Reconnect'))) return;
  const { banners } = await withStatusBar('Reconnecting to Codex', () =>
    codex.restart().then(() => codex.setup.settled()),
  );
  const failure = banners.find(({ id, severity }) => severity === 'error' && id !== 'signIn');
  if (!failure) return void vscode.window.setStatusBarMessage('$(check) Connected to Codex', STATUS_MS);
  // The chat shows the same banner, but it may be closed.
  void showBanner(failure);
  if (failure.id === 'config') await openConfig(codex);
}

/** Opens the location of Codex's configuration error, or else its config.toml. */
export async function openConfig({ setup }: Codex): Promise<void> {
  // Wait for Codex to start, which creates the file and finds any errors in it.
  await setup.settled();
  const { path, line, column = 1 } = setup.configPosition;
  const file = vscode.Uri.file(path);
  const create = new vscode.WorkspaceEdit();
  create.createFile(file, { ignoreIfExists: true });
  await vscode.workspace.applyEdit(create);
  const selection = line ? new vscode.Selection(line - 1, column - 1, line - 1, column - 1) : undefined;
  await vscode.window.showTextDocument(file, { selection, preview: false });
}

/** Resolves with whether the user chose a program. */
export async function chooseProgram(): Promise<boolean> {
  const path = await browseFile({ title: 'Choose the Codex Program', openLabel: 'Choose' });
  if (!path) return false;
  await updateSetting('codex', 'path', path);
  return true;
}

export async function setUpSandbox(codex: Codex, isBusy: IsBusy): Promise<void> {
  const modes = [
    { mode: 'elevated', label: 'With Administrator Rights', detail: 'Isolates best. Windows asks once.' },
    {
      mode: 'unelevated',
      label: 'Without Administrator Rights',
      detail: 'Isolates less, the network above all.',
    },
  ] as const;
  const picked = await vscode.window.showQuickPick(modes, { title: 'Set Up Codex’s Sandbox' });
  if (picked && (await codex.setup.setUpSandbox(picked.mode))) await reconnectCodex(codex, isBusy());
}

/** Resolves with whether a turn could start. If not, says why and offers the remedy, such as a sign-in. */
export async function confirmCodexReady({ setup }: Codex): Promise<boolean> {
  const settled = await setup.settled();
  if (settled.ready) return true;
  const { summary } = setupFailure(settled);
  const banner = blockingBanner(settled);
  if (!banner) throw new Error(summary);
  void showBanner({ ...banner, title: summary.replace(/\.$/, '') });
  return false;
}

async function showBanner({ title, detail, code, actions }: Banner): Promise<void> {
  const message = [`${title}.`, detail, code].filter(Boolean).join(' ');
  const buttons = actions.map(({ label, action }) => ({ title: label, action }));
  const picked = await vscode.window.showErrorMessage(escapeLinks(message), ...buttons);
  if (picked) await vscode.commands.executeCommand(`wheelhouse.${picked.action}`);
}
