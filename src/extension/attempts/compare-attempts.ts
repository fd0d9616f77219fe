import * as vscode from 'vscode';
import type { Attempts } from '../../services/automation/attempts';
import { inform } from '../ui/dialogs';

/** Opens every file in which two attempts differ, in one diff editor. */
export async function compareAttempts(
  attempts: Attempts,
  groupId: string,
  a: number,
  b: number,
): Promise<void> {
  const files = await attempts.differences(groupId, a, b);
  if (files.length === 0) return void inform(`Attempts ${a} and ${b} have the same files.`);
  const rows = files.map(({ left, right }) =>
    [right ?? left, left, right].map((path) => (path === undefined ? undefined : vscode.Uri.file(path))),
  );
  await vscode.commands.executeCommand('vscode.changes', `Attempt ${a} ↔ Attempt ${b}`, rows);
}
