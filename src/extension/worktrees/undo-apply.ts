import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Worktrees } from '../../services/worktrees';
import { count } from '../../shared/format';
import { inform, withStatusBar } from '../ui/dialogs';
import { escapeIcons } from '../ui/escape';
import { askWithLists } from './list-dialog';

type Direction = 'undo' | 'redo';

const LABELS = {
  undo: { verb: 'Undo', doing: 'Undoing', done: 'Undid', opposite: 'redo' },
  redo: { verb: 'Redo', doing: 'Redoing', done: 'Redid', opposite: 'undo' },
} as const;

export async function pickAndReverseApply(worktrees: Worktrees, direction: Direction): Promise<void> {
  const items = worktrees
    .listApplies()
    .filter(({ undone }) => undone === (direction === 'redo'))
    .map(({ id, worktree, into, at, written }) => ({
      label: escapeIcons(worktree),
      description: `${count(written?.files ?? 0, 'file')}, ${new Date(at).toLocaleString()}`,
      detail: escapeIcons(into),
      id,
    }));
  if (items.length === 0) return void inform(`There is no apply of a worktree to ${direction}.`);
  const placeHolder = `${LABELS[direction].verb} which apply?`;
  const picked = await vscode.window.showQuickPick(items, { placeHolder });
  if (picked) await reverseApply(worktrees, picked.id, direction);
}

export async function reverseApply(
  worktrees: Worktrees,
  id: string,
  direction: Direction,
  overwrite = false,
): Promise<void> {
  const { verb, doing, done, opposite } = LABELS[direction];
  const result = await withStatusBar(`${doing} the apply`, () =>
    direction === 'undo' ? worktrees.undoApply(id, { overwrite }) : worktrees.redoApply(id, { overwrite }),
  );
  const back = LABELS[opposite].verb;
  if (result.status === 'done') {
    const message = `${done} the apply in ${basename(result.into)}, which changed ${describeFiles(result.files)}.`;
    if (await inform(message, back)) await reverseApply(worktrees, id, opposite);
    return;
  }
  const answer = await askWithLists({
    question: result.canOverwrite ? `${verb} the apply, and replace later edits?` : 'Nothing was changed.',
    parts: [
      { title: 'In the main checkout', entries: result.reasons, isMain: true },
      result.canOverwrite && `${back} brings them back.`,
    ],
    buttons: result.canOverwrite ? [`${verb} Anyway`] : [],
  });
  if (answer) await reverseApply(worktrees, id, direction, true);
}

export function describeFiles(files: readonly string[]): string {
  const [first, second] = files;
  return first && !second ? first : count(files.length, 'file');
}
