import * as vscode from 'vscode';
import { webhookToken } from '../../../services/automation/monitors';
import type { DataFolder } from '../../../services/platform/files/data-folder';
import { webhookAddress } from '../../../shared/monitor-text';
import type { Monitor } from '../../../shared/monitors';
import { showStatusMessage } from '../../ui/dialogs';

export async function copyAddress({ source }: Monitor): Promise<void> {
  if (source.kind === 'webhook') await copy('address', webhookAddress(source.port));
}

export async function copyToken({ source }: Monitor, data: DataFolder): Promise<void> {
  if (source.kind === 'webhook') await copy('token', webhookToken(data, source.port));
}

/** Shows a new webhook's address and offers its token, since a sender needs both. */
export async function offerToken(monitor: Monitor, data: DataFolder): Promise<void> {
  if (monitor.source.kind !== 'webhook') return;
  const message = `Post events to ${webhookAddress(monitor.source.port)} with the header “Authorization: Bearer <token>”. For GitHub, the token is the webhook’s secret.`;
  if (await vscode.window.showInformationMessage(message, 'Copy Token')) await copyToken(monitor, data);
}

async function copy(what: string, text: string): Promise<void> {
  await vscode.env.clipboard.writeText(text);
  showStatusMessage(`The webhook’s ${what} is on the clipboard.`);
}
