import * as vscode from 'vscode';
import type { EditorRequest } from '../../shared/messages';
import { runCommand } from '../ui/commands';

type Action = Extract<EditorRequest, { action: string }>['action'];

/** The requests and actions of the chat that ask in a picker or an input box. The switcher looks after itself. */
const ASKING: ReadonlySet<EditorRequest['type'] | Action> = new Set([
  'attachFiles',
  'attachFolders',
  'startRun',
  'changeProject',
  'addPlugin',
  'askForReview',
  'switchBranch',
  'worktree.menu',
  'addAccount',
  'manageAccounts',
  'editProvider',
  'signInWithApiKey',
  'chooseCodex',
] as const);

export function opensPicker(request: EditorRequest): boolean {
  return ASKING.has('action' in request ? request.action : request.type);
}

/**
 * For a picker that a chat opens. VS Code gives the focus to the editor when it closes, so the rest of the message
 * would be typed into a file. This returns it to the chat, unless the user or the choice has gone elsewhere meanwhile.
 */
export async function pickFromChat<T>(pick: () => PromiseLike<T>): Promise<T> {
  let hasLeft = false;
  const leave = (): void => void (hasLeft = true);
  const listeners = vscode.Disposable.from(
    vscode.window.onDidChangeTextEditorSelection(({ kind }) => kind !== undefined && leave()),
    vscode.window.tabGroups.onDidChangeTabs(({ opened }) => opened.length > 0 && leave()),
    vscode.window.onDidChangeActiveTerminal(leave),
  );
  try {
    const result = await pick();
    if (!hasLeft) await runCommand('focusChat');
    return result;
  } finally {
    listeners.dispose();
  }
}
