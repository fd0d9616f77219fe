import * as vscode from 'vscode';
import { Bell } from '../../services/platform/bell';

const OTHER_SAVE_MS = 5000;

/** Resolves with whether the text is on disk. `save()` fails if Auto Save overtakes it, so wait for that save. */
export async function save(document: vscode.TextDocument): Promise<boolean> {
  const saved = new Bell();
  const listening = vscode.workspace.onDidSaveTextDocument((each) => each === document && saved.ring());
  try {
    if (!document.isDirty || (await document.save())) return true;
    if (document.isDirty) await saved.wait(OTHER_SAVE_MS);
    return !document.isDirty;
  } finally {
    listening.dispose();
  }
}
