import { lstat } from 'node:fs/promises';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { WriteConflict } from '../../../services/review';
import { versionUri } from '../documents/version-uris';
import type { UndoVerb } from './undo-messages';

/** Diffs the current content, unsaved text included, against what the undo or redo would write. */
export async function showConflicts(verb: UndoVerb, conflicts: readonly WriteConflict[]): Promise<void> {
  const rows = await Promise.all(conflicts.map(sidesOf));
  const title = `Now ↔ After ${verb}`;
  const [only] = rows;
  if (!only || rows.length > 1) return vscode.commands.executeCommand('vscode.changes', title, rows);
  const [file, now, target] = only;
  await vscode.commands.executeCommand('vscode.diff', now, target, `${basename(file.fsPath)} (${title})`);
}

async function sidesOf({ path, target }: WriteConflict): Promise<[vscode.Uri, vscode.Uri, vscode.Uri]> {
  const file = vscode.Uri.file(path);
  const stats = await lstat(path).catch(() => undefined);
  return [file, stats?.isFile() ? file : versionUri(path, undefined), versionUri(path, target)];
}
