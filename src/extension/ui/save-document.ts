import * as vscode from 'vscode';
import { WakeSignal } from '../../services/platform/wake-signal';

const AUTO_SAVE_WAIT_MS = 5000;

/** Resolves with whether the text is on disk. `save()` fails if Auto Save overtakes it, so wait for that save. */
export async function saveDocument(document: vscode.TextDocument): Promise<boolean> {
  const saved = new WakeSignal();
  const subscription = vscode.workspace.onDidSaveTextDocument((each) => each === document && saved.wake());
  try {
    if (!document.isDirty || (await document.save())) return true;
    if (document.isDirty) await saved.wait(AUTO_SAVE_WAIT_MS);
    return !document.isDirty;
  } finally {
    subscription.dispose();
  }
}
