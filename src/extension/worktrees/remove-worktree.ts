import { relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { KEPT_DAYS, type Worktree, type Worktrees } from '../../services/worktrees';
import { messageOf } from '../../shared/errors';
import { saveDocuments, unsavedFiles } from '../chat/unsaved-files';
import { inform, offerCommand, withStatusBar } from '../ui/dialogs';
import { askWithLists, type ListDialog } from './list-dialog';

export async function removeWorktree(worktrees: Worktrees, worktree: Worktree): Promise<void> {
  if (worktrees.containing(worktree.path)?.state === 'gone')
    throw new Error(`The worktree ${worktree.name} is removed already.`);
  const read = (): Thenable<ListDialog> =>
    withStatusBar('Reading the worktree', () => removalDialog(worktrees, worktree));
  const dialog = await read();
  if (!(await askWithLists(dialog))) return;
  // Ask again if the worktree changed while the dialog was open.
  if (!isDeepStrictEqual(dialog, await read())) return removeWorktree(worktrees, worktree);
  await saveDocuments(unsavedFiles(worktree.path));
  await withStatusBar('Removing the worktree', () => worktrees.remove(worktree));
  if (await inform(`Removed the worktree ${worktree.name}.`, 'Restore'))
    await restoreWorktree(worktrees, worktree);
}

export async function restoreWorktree(worktrees: Worktrees, worktree: Worktree): Promise<void> {
  const { leftBranch, worktree: restored } = await withStatusBar('Restoring the worktree', () =>
    worktrees.restore(worktree),
  );
  const note = leftBranch
    ? ` It is on no branch now, because ${leftBranch} has moved, is gone or is checked out elsewhere.`
    : '';
  const message = `Restored the worktree ${worktree.name}.${note}`;
  if (!restored.problem && !(await worktrees.hasSetupCommand(restored))) return void inform(message);
  await offerCommand(
    `${message} Its setup may need to run again.`,
    'Run Setup',
    'wheelhouse.worktree.setUp',
    { worktreePath: worktree.path },
  );
}

async function removalDialog(worktrees: Worktrees, worktree: Worktree): Promise<ListDialog> {
  const unsaved = unsavedFiles(worktree.path).map(({ fileName }) => relative(worktree.path, fileName));
  return {
    question: `Remove the worktree ${worktree.name}?`,
    parts: [
      ...(await describeContents(worktrees, worktree, unsaved)),
      `“Restore Removed Worktree” brings it back for ${KEPT_DAYS} days. Its conversations stay in History.`,
    ],
    buttons: [unsaved.length > 0 ? 'Save and Remove' : 'Remove'],
  };
}

async function describeContents(
  worktrees: Worktrees,
  worktree: Worktree,
  unsaved: readonly string[],
): Promise<ListDialog['parts']> {
  try {
    const { files, commits, nested, ignored, caches, branch } = await worktrees.previewRemoval(worktree);
    const sections = [
      { title: 'Changes that are only here', entries: files, isMain: true },
      { title: 'Unsaved', entries: unsaved },
      { title: 'Commits on no branch, or only in its submodules', entries: commits },
      { title: 'Nested repositories and submodules', entries: nested },
      { title: 'Ignored files that differ from the main checkout', entries: ignored },
    ];
    return [
      ...sections,
      sections.every(({ entries }) => entries.length === 0) &&
        'All of its work is in the main checkout or on a branch.',
      branch && `The branch ${branch} stays, with its commits.`,
      { title: 'Dependencies and caches, deleted for good', entries: caches },
    ];
  } catch (error) {
    return [`It may hold work that is nowhere else. Git could not tell: ${messageOf(error)}`];
  }
}
