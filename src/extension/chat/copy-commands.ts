import { homedir } from 'node:os';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Conversation } from '../../services/conversations';
import type { HistoryEntry } from '../../shared/history';
import type { EditorRuntime } from '../runtime/editor-runtime';
import { registerCommands, requireRow } from '../ui/commands';
import { showStatusMessage } from '../ui/dialogs';
import { escapeLinks } from '../ui/escape';
import type { EditorLog } from '../ui/log';
import type { ChatViews } from './chat-views';

const MAX_NAME_CHARS = 60;

/** Passed by History's menu or by a chat. The palette passes none, which means the current conversation. */
interface Target {
  readonly entry?: HistoryEntry;
  readonly conversationId?: string;
  readonly turnId?: string;
}

/** The commands that copy a conversation: to a fork, to the clipboard or to a file. */
export function registerCopyCommands(
  chats: ChatViews,
  runtime: EditorRuntime,
  log: EditorLog,
): vscode.Disposable {
  function resolveTarget({ entry, conversationId }: Target = {}): Conversation {
    const { conversations } = runtime.services;
    return entry
      ? conversations.openFromHistory(entry)
      : (conversations.get(conversationId ?? '') ?? chats.current);
  }

  async function forkConversation(target?: Target): Promise<void> {
    const source = resolveTarget(target);
    const fork = await withProgress('Forking', runtime.services.forks.create(source, target?.turnId));
    await chats.replace(source, fork);
  }

  async function copyConversation(target?: Target): Promise<void> {
    const markdown = await withProgress('Copying', runtime.services.exporter.markdown(resolveTarget(target)));
    await vscode.env.clipboard.writeText(markdown);
    showStatusMessage('Copied the conversation as Markdown.');
  }

  async function exportConversation(target?: Target): Promise<void> {
    const conversation = resolveTarget(target);
    const markdown = await withProgress('Exporting', runtime.services.exporter.markdown(conversation));
    const { title, folder, project } = conversation.state;
    const file = await vscode.window.showSaveDialog({
      title: 'Export Conversation',
      defaultUri: vscode.Uri.joinPath(vscode.Uri.file(project ? folder : homedir()), exportFileName(title)),
      filters: { Markdown: ['md'] },
    });
    if (!file) return;
    await vscode.workspace.fs.writeFile(file, Buffer.from(markdown));
    void offerToOpen(file);
  }

  return registerCommands(requireRow({ forkConversation, copyConversation, exportConversation }), log);
}

function withProgress<T>(verb: string, work: Promise<T>): Thenable<T> {
  const options = { location: vscode.ProgressLocation.Window, title: `${verb} the conversation` };
  return vscode.window.withProgress(options, () => work);
}

async function offerToOpen(file: vscode.Uri): Promise<void> {
  const message = escapeLinks(`Exported the conversation to ${basename(file.fsPath)}.`);
  if (await vscode.window.showInformationMessage(message, 'Open'))
    await vscode.commands.executeCommand('vscode.open', file);
}

function exportFileName(title: string): string {
  const words =
    title
      .slice(0, MAX_NAME_CHARS)
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return `${['codex', ...words].join('-')}.md`;
}
