import { homedir } from 'node:os';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { EditorRuntime } from '../runtime/editor-runtime';
import type { CommandMap } from '../ui/commands';
import { offerCommand, showStatusMessage, withStatusBar } from '../ui/dialogs';
import type { ChatViews, ConversationArgs } from './chat-views';

const MAX_NAME_CHARS = 60;

interface Target extends ConversationArgs {
  readonly turnId?: string;
}

/** The commands that copy a conversation: to a fork, to the clipboard or to a file. */
export function copyCommands(chats: ChatViews, runtime: EditorRuntime): CommandMap {
  async function forkConversation(target?: Target): Promise<void> {
    const source = chats.resolve(target);
    const fork = await withStatusBar('Forking the conversation', () =>
      runtime.services.forks.create(source, target?.turnId),
    );
    await chats.replace(source, fork);
  }

  async function copyConversation(target?: Target): Promise<void> {
    const conversation = chats.resolve(target);
    const markdown = await withStatusBar('Copying the conversation', () =>
      runtime.services.exporter.markdown(conversation),
    );
    await vscode.env.clipboard.writeText(markdown);
    showStatusMessage('Copied the conversation as Markdown.');
  }

  async function exportConversation(target?: Target): Promise<void> {
    const conversation = chats.resolve(target);
    const markdown = await withStatusBar('Exporting the conversation', () =>
      runtime.services.exporter.markdown(conversation),
    );
    const { title, folder, project } = conversation.state;
    const file = await vscode.window.showSaveDialog({
      title: 'Export Conversation',
      defaultUri: vscode.Uri.joinPath(vscode.Uri.file(project ? folder : homedir()), exportFileName(title)),
      filters: { Markdown: ['md'] },
    });
    if (!file) return;
    await vscode.workspace.fs.writeFile(file, Buffer.from(markdown));
    void offerCommand(`Exported the conversation to ${basename(file.fsPath)}.`, 'Open', 'vscode.open', file);
  }

  return { forkConversation, copyConversation, exportConversation };
}

function exportFileName(title: string): string {
  const start = title.slice(0, MAX_NAME_CHARS).toLowerCase();
  const words = start.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return `${['codex', ...words].join('-')}.md`;
}
