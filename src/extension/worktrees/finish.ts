import { basename, relative } from 'node:path';
import * as vscode from 'vscode';
import type { Runs } from '../../services/gate/api';
import type { Worktree } from '../../services/store/worktree-store';
import type { Worktrees } from '../../services/worktrees/worktrees';
import { messageOf } from '../../shared/errors';
import { firstFew } from '../../shared/format';
import { saveFiles, unsavedFiles } from '../chat/unsaved-files';
import { confirm, inStatusBar } from '../dialogs';
import { plainNotice } from '../plain-text';

const MAX_NAMED_FILES = 15;

export async function apply(
  worktrees: Worktrees,
  runs: Runs,
  worktree: Worktree,
  fromStart = false,
): Promise<void> {
  if (!(await maySave(worktree)) || !(await mayCarryUndecided(runs, worktree))) return;
  const project = basename(worktree.repository);
  const result = await inStatusBar('Applying the worktree', () => worktrees.apply(worktree, { fromStart }));
  if (result.status === 'conflict') {
    const detail = `Both it and the worktree changed the same place in:\n\n${listOf(result.files)}\n\nMake the two agree there, and apply again.`;
    const message = `Nothing was applied to ${project}.`;
    return void vscode.window.showWarningMessage(message, { modal: true, detail });
  }

  const { files, skipped } = result;
  const summary =
    files.length > 0
      ? `Applied ${files.length === 1 ? files[0] : `${files.length} files`} to ${project}, uncommitted.`
      : `The worktree has nothing new for ${project}.`;
  const rest =
    skipped.length > 0 ? ` Changes in nested repositories are not applied: ${skipped.join(', ')}.` : '';
  const mayRepeat = files.length === 0 && !fromStart && worktree.applied !== undefined;
  const buttons = ['Remove Worktree', ...(mayRepeat ? ['Apply from the Start'] : [])];
  const answer = await vscode.window.showInformationMessage(plainNotice(summary + rest), ...buttons);
  if (answer === 'Remove Worktree') await remove(worktrees, worktree);
  else if (answer) await apply(worktrees, runs, worktree, true);
}

export async function remove(worktrees: Worktrees, worktree: Worktree): Promise<void> {
  const loss = await describeLoss(worktrees, worktree);
  const verb = loss ? 'Discard and Remove' : 'Remove';
  const detail = `${loss ?? 'It holds no unapplied work.'}\n\nIts ignored files are deleted too. Its conversations stay in History, to be read.`;
  const question = `Remove the worktree ${worktree.name}?`;
  if (!(await confirm(question, detail, verb))) return;
  // Work may have been done while the dialog was open.
  if (loss !== (await describeLoss(worktrees, worktree))) return remove(worktrees, worktree);
  const discard = loss !== undefined;
  const { status } = await inStatusBar('Removing the worktree', () =>
    worktrees.remove(worktree, { discard }),
  );
  if (status === 'unapplied') await remove(worktrees, worktree);
}

async function describeLoss(worktrees: Worktrees, worktree: Worktree): Promise<string | undefined> {
  try {
    const unsaved = unsavedFiles(worktree.path).map(({ fileName }) => relative(worktree.path, fileName));
    const files = [...new Set([...(await worktrees.unapplied(worktree)), ...unsaved])];
    return files.length > 0
      ? `This work has not been applied, and will be lost:\n\n${listOf(files)}`
      : undefined;
  } catch (error) {
    return `It may hold unapplied work. Git could not tell: ${messageOf(error)}`;
  }
}

async function mayCarryUndecided(runs: Runs, { path }: Worktree): Promise<boolean> {
  const changes = await runs.undecidedIn(path);
  if (changes.length === 0) return true;
  const detail = `${listOf(changes)}\n\nIf you apply it, no run in the project passes until you accept that or undo it.`;
  return confirm('Codex changed tests here, and nobody has accepted that.', detail, 'Apply Anyway');
}

/** What is applied is what is on the disk. */
async function maySave({ path }: Worktree): Promise<boolean> {
  const documents = unsavedFiles(path);
  if (documents.length === 0) return true;
  const detail = listOf(documents.map(({ fileName }) => relative(path, fileName)));
  if (!(await confirm('The worktree has unsaved files.', detail, 'Save and Apply'))) return false;
  await saveFiles(path);
  return true;
}

function listOf(files: readonly string[]): string {
  return firstFew(files, MAX_NAMED_FILES).join('\n');
}
