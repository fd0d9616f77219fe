// Shows the full text of a pending request in a read-only editor.
import * as vscode from 'vscode';
import type { Conversation } from '../../services/conversations';
import { promptText } from '../../shared/prompt-text';
import type { Prompt } from '../../shared/prompts';
import type { EditorRuntime } from '../runtime/editor-runtime';
import { showFile } from '../ui/open';

const SCHEME = 'wheelhouse-request';
/** package.json maps this file name to a language that has word wrap on. */
const PATH = '/Codex Request';
const ANSWERED = 'This request no longer waits for an answer.';

export function registerPromptDocuments(runtime: EditorRuntime): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent({ query, fragment }): string {
      const prompt = findPrompt(runtime.loaded?.conversations.get(query), fragment);
      return prompt ? promptText(prompt) : ANSWERED;
    },
  });
}

/** Closes the editor once the request is answered, so that nobody approves the next one after reading this one. */
export async function showPrompt(conversation: Conversation, promptId: string): Promise<void> {
  if (!findPrompt(conversation, promptId)) throw new Error(ANSWERED);
  const uri = vscode.Uri.from({ scheme: SCHEME, path: PATH, query: conversation.id, fragment: promptId });
  await showFile(uri);
  const closeIfAnswered = (): void => {
    if (findPrompt(conversation, promptId)) return;
    changes.dispose();
    void vscode.window.tabGroups.close(findTabs(uri), true);
  };
  const changes = conversation.onPatch(closeIfAnswered);
  closeIfAnswered();
}

function findPrompt(conversation: Conversation | undefined, promptId: string): Prompt | undefined {
  return conversation?.state.prompts.find(({ id }) => id === promptId);
}

function findTabs(uri: vscode.Uri): vscode.Tab[] {
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .filter(({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === uri.toString());
}
