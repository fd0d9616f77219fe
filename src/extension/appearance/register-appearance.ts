import * as vscode from 'vscode';
import type { ToWebview } from '../../shared/messages';
import type { ChatViews } from '../chat/chat-views';
import { registerCommands, reportError } from '../ui/commands';
import { browseFile } from '../ui/dialogs';
import type { EditorLog } from '../ui/log';
import { readSettings, updateSetting } from '../ui/settings';
import { readBackground } from './background';

const SECTION = 'wheelhouse.chat';
const IMAGE_EXTENSIONS = ['png', 'jpg', 'jpeg', 'webp', 'gif'];

export function registerAppearance(chats: ChatViews, log: EditorLog): vscode.Disposable {
  /** Shared by all chats, so that the image is read once and an error is reported once. */
  let background: Promise<string | undefined> | undefined;

  async function loadBackground(): Promise<string | undefined> {
    const path = readSettings('chat').backgroundImage;
    return path ? readBackground(path).catch((error: unknown) => void reportError(error, log)) : undefined;
  }

  async function postAppearance(webviews: readonly vscode.Webview[], withImage: boolean): Promise<void> {
    if (webviews.length === 0) return;
    const post = (message: ToWebview): void =>
      webviews.forEach((webview) => void webview.postMessage(message));
    const { fontSize, backgroundOpacity } = readSettings('chat');
    post({ type: 'appearance', appearance: { fontSize, opacity: backgroundOpacity / 100 } });
    if (!withImage) return;
    const loading = (background ??= loadBackground());
    const dataUrl = await loading;
    if (loading === background) post({ type: 'background', dataUrl });
  }

  const commands = {
    chooseBackground,
    removeBackground: () => updateSetting('chat', 'backgroundImage', undefined),
    openAppearance: () => vscode.commands.executeCommand('workbench.action.openSettings', `${SECTION}.`),
  };
  return vscode.Disposable.from(
    chats.onDidLoadPage((webview) => void postAppearance([webview], true)),
    vscode.workspace.onDidChangeConfiguration((change) => {
      const isNewImage = change.affectsConfiguration(`${SECTION}.backgroundImage`);
      if (isNewImage) background = undefined;
      if (change.affectsConfiguration(SECTION)) void postAppearance(chats.webviews, isNewImage);
    }),
    registerCommands(commands, log),
  );
}

async function chooseBackground(): Promise<void> {
  const options = { title: 'Choose the Chat’s Background', filters: { Images: IMAGE_EXTENSIONS } };
  const file = await browseFile(options);
  if (!file) return;
  await readBackground(file);
  await updateSetting('chat', 'backgroundImage', file);
}
