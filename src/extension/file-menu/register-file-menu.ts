import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import type { FileMenuContext } from '../../shared/file-links';
import type { EditorRuntime } from '../runtime/editor-runtime';
import { registerCommands } from '../ui/commands';
import { confirm } from '../ui/dialogs';
import type { EditorLog } from '../ui/log';
import { requireStat, resolveFileLink, revealFile } from './file-link';

const MAX_COPIED_MB = 10;
/** The default app only displays these types. Any other file might be executed. */
const SAFE_TO_OPEN = /\.(png|jpe?g|gif|webp|pdf|md|txt|log|csv|json|docx|xlsx|pptx|mp[34]|wav)$/i;

export function registerFileMenu(runtime: EditorRuntime, log: EditorLog): vscode.Disposable {
  const withFile =
    (action: (uri: vscode.Uri) => Thenable<unknown>) =>
    ({ wheelhouseFile, conversationId }: FileMenuContext) => {
      const conversation = runtime.services.conversations.get(conversationId);
      if (!conversation) throw new Error('That conversation no longer exists.');
      return action(resolveFileLink(wheelhouseFile, conversation.state.folder, runtime.services.codex.home));
    };

  const commands = {
    'file.reveal': withFile(revealFile),
    'file.openExternally': withFile(openExternally),
    'file.saveCopy': withFile(saveCopy),
    'file.copyPath': withFile(({ fsPath }) => vscode.env.clipboard.writeText(fsPath)),
    'file.copyContents': withFile(copyContents),
  };
  return registerCommands(commands, log);
}

async function openExternally(uri: vscode.Uri): Promise<void> {
  await requireStat(uri);
  const risk = 'If it is a program or a script, this runs it.';
  if (!SAFE_TO_OPEN.test(uri.path) && !(await confirm(`Open ${uri.fsPath}?`, risk, 'Open'))) return;
  if (!(await vscode.env.openExternal(uri))) throw new Error(`No app opened ${uri.fsPath}.`);
}

/** In a remote window the dialog also offers the local machine, which only `workspace.fs` can write to. */
async function saveCopy(uri: vscode.Uri): Promise<void> {
  await sizeOfFile(uri);
  const defaultUri = vscode.Uri.file(join(homedir(), basename(uri.fsPath)));
  const target = await vscode.window.showSaveDialog({ title: 'Save a Copy', defaultUri });
  if (target) await vscode.workspace.fs.writeFile(target, await vscode.workspace.fs.readFile(uri));
}

async function copyContents(uri: vscode.Uri): Promise<void> {
  if ((await sizeOfFile(uri)) > MAX_COPIED_MB * 1024 * 1024)
    throw new Error(`${uri.fsPath} is larger than ${MAX_COPIED_MB} MB. Use Save a Copy.`);
  const document = await vscode.workspace.openTextDocument(uri).then(undefined, () => {
    throw new Error(`${uri.fsPath} is not text. Use Save a Copy.`);
  });
  await vscode.env.clipboard.writeText(document.getText());
}

async function sizeOfFile(uri: vscode.Uri): Promise<number> {
  const { type, size } = await requireStat(uri);
  if (!(type & vscode.FileType.File)) throw new Error(`${uri.fsPath} is not a file.`);
  return size;
}
