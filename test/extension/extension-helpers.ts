// The running extension, as the tests in its host reach it.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { TestExports } from '../../src/extension/main';
import type { Conversation } from '../../src/services/conversations/conversation';
import { poll } from '../support/poll';
import { gate, text } from '../support/replies';
import { model, workspace } from './fixture';

export const extension = vscode.extensions.getExtension<TestExports>('wheelhouse.codex-wheelhouse')!;

export const run = (command: string, ...args: unknown[]) => vscode.commands.executeCommand(command, ...args);

/** Closes every editor, dropping unsaved text, and starts a conversation in the side panel. */
export async function resetEditor(): Promise<Conversation> {
  const { chats } = await extension.activate();
  for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
    await vscode.window.showTextDocument(document);
    await run('workbench.action.revertAndCloseActiveEditor');
  }
  await run('workbench.action.closeAllEditors');
  await poll('the editors to close', () => openTabs().length === 0 && !vscode.window.activeTextEditor);
  await run('wheelhouse.newConversation');
  return chats.panelConversation;
}

export const openTabs = () => vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs);

export function writeFile(name: string, content: string): vscode.Uri {
  const path = join(workspace, name);
  writeFileSync(path, content);
  return vscode.Uri.file(path);
}

export const turnEnded = (conversation: Conversation, status: string) =>
  poll(
    `a turn that is ${status}`,
    () => conversation.transcript.lastTurn?.status === status && !conversation.runsHere,
  );

/** Sends a first message, and returns its parts as the model received them. */
export async function sendToModel(conversation: Conversation, message: string): Promise<string[]> {
  model.push(text('Seen.'));
  conversation.composer.send(message, 'queue');
  await turnEnded(conversation, 'completed');
  const parts: { text: string }[] = model.requests.at(-1)!.body.input.at(-1).content;
  return parts.map((part) => part.text.trim());
}

/** Starts a turn that runs until it is stopped. */
export async function startEndlessTurn(conversation: Conversation, message: string): Promise<void> {
  const blocker = gate();
  model.push([blocker.step]);
  conversation.composer.send(message, 'queue');
  await blocker.reached;
  await poll('the turn to run', () => conversation.state.activity === 'running');
}
