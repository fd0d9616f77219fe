import * as vscode from 'vscode';
import { runCommand } from '../ui/commands';

/**
 * For a picker that a chat opens. VS Code gives the focus to the editor when it closes, so the rest of the message
 * would be typed into a file. This returns it to the chat, unless the user left the picker by a click into an editor.
 */
export async function pickFromChat<T>(
  pick: () => PromiseLike<T>,
  movesFocusItself: (result: T) => boolean = () => false,
): Promise<T> {
  let hasLeft = false;
  const clicks = vscode.window.onDidChangeTextEditorSelection(({ kind }) => {
    hasLeft ||= kind === vscode.TextEditorSelectionChangeKind.Mouse;
  });
  try {
    const result = await pick();
    if (!hasLeft && !movesFocusItself(result)) await runCommand('focusChat');
    return result;
  } finally {
    clicks.dispose();
  }
}
