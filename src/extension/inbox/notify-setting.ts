// The agent can read settings.json. So the URL is kept in a private file, and the setting shows only its server.
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { isMaskedUrl, maskUrl, NotifyUrlFile, parseNotifyUrl } from '../../services/automation/inbox';
import { replaceFile } from '../../services/platform/files/atomic-write';
import { DataFolder } from '../../services/platform/files/data-folder';
import { messageOf } from '../../shared/errors';
import type { EditorRuntime } from '../runtime/editor-runtime';
import { inform, withNotification } from '../ui/dialogs';
import { readSettings, updateSetting } from '../ui/settings';

/** Whether this editor's setting had a value. An editor in which it never had one must not turn the URL off. */
const WAS_SET_KEY = 'hasInboxNotifyUrl';
const SETTING_IN_FILE = /("wheelhouse\.inbox\.notifyUrl"\s*:\s*)"[^"]*"/g;

const urlFile = (): NotifyUrlFile => new NotifyUrlFile(new DataFolder(process.env, homedir()));

/** Brings the setting and the private file into step. */
export async function syncNotifySetting(context: vscode.ExtensionContext): Promise<void> {
  const state = context.globalState;
  const typed = readSettings('inbox').notifyUrl?.trim();
  const wasSet = state.get(WAS_SET_KEY, false);
  if (!typed && !wasSet) return;
  const file = urlFile();
  if (!typed) file.write(undefined);
  else if (!isMaskedUrl(typed)) file.write(parseNotifyUrl(typed));
  // The command line may have changed the URL, or turned it off.
  const url = file.read();
  await state.update(WAS_SET_KEY, url !== undefined);
  const shown = url && maskUrl(url);
  if (typed && typed !== shown) await updateSetting('inbox', 'notifyUrl', shown);
  if (typed && !isMaskedUrl(typed)) removeFromUserFile(typed, context.globalStorageUri);
}

/** code-server also takes a machine's setting from the user's file, but writes it only to the machine's. */
function removeFromUserFile(url: string, globalStorage: vscode.Uri): void {
  const path = join(globalStorage.fsPath, '..', '..', 'settings.json');
  if (!existsSync(path)) return;
  const text = readFileSync(path, 'utf8');
  const without = text.replace(SETTING_IN_FILE, (whole, key: string) =>
    whole.includes(url) ? `${key}""` : whole,
  );
  if (without !== text) replaceFile(path, without);
}

export async function askNotifyUrl(runtime: EditorRuntime): Promise<void> {
  const file = urlFile();
  const current = file.read();
  const typed = await vscode.window.showInputBox({
    title: 'Set Inbox Notification URL',
    prompt: current
      ? `New items are sent to ${current.host}. Give another URL, or none to turn that off.`
      : 'An ntfy topic, or a webhook of Slack or Discord. It gets a title for each new item.',
    placeHolder: 'https://ntfy.sh/your-secret-topic',
    password: true,
    ignoreFocusOut: true,
    validateInput: urlProblem,
  });
  if (typed === undefined) return;
  const url = typed.trim() === '' ? undefined : parseNotifyUrl(typed);
  // What waits already is recorded first, so that it is not sent.
  await runtime.services.inbox.list();
  file.write(url);
  await updateSetting('inbox', 'notifyUrl', url && maskUrl(url));
  if (!url) return void inform('No URL is told of new items.');
  if (await inform(`New items are sent to ${url.host}.`, 'Send Test Message')) await sendTestMessage(runtime);
}

export async function sendTestMessage(runtime: EditorRuntime): Promise<void> {
  if (!urlFile().read()) return askNotifyUrl(runtime);
  await withNotification('Sending a test message', () => runtime.services.inbox.sendTest());
  void inform('The test message was sent.');
}

function urlProblem(typed: string): string | undefined {
  try {
    if (typed.trim() !== '') parseNotifyUrl(typed);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}
