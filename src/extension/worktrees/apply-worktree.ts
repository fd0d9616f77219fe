import { basename, join, relative } from 'node:path';
import type { Services } from '../../services/create-services';
import type { Runs } from '../../services/gate';
import type {
  ApplyPreview,
  ApplyRefused,
  ApplyWritten,
  ConflictResolution,
  Worktree,
  Worktrees,
} from '../../services/worktrees';
import { count } from '../../shared/format';
import { saveDocuments, unsavedFiles } from '../chat/unsaved-files';
import { runCommand } from '../ui/commands';
import { inform, withStatusBar } from '../ui/dialogs';
import { askWithLists, type ListDialog } from './list-dialog';
import { resolveConflicts } from './merge-editor';
import { removeWorktree } from './remove-worktree';
import { describeFiles, reverseApply } from './undo-apply';

const APPLY = 'Apply';
const RESOLVE = 'Resolve Conflicts';
const RESOLVE_AGAIN = 'Resolve Again';
const FROM_START = 'Apply from the Start';
const REMOVE = 'Remove Worktree';

const RESOLVED_AS: Record<ConflictResolution, string> = {
  current: 'conflict, yours stays',
  incoming: 'conflict, the worktree’s wins',
  merged: 'conflict, as you merged it',
};

type ApplyServices = Pick<Services, 'checkouts' | 'runs'>;

interface Step {
  readonly fromStart?: boolean;
  /** The user has asked to resolve the conflicts, so the next one opens without a question. */
  readonly isResolving?: boolean;
}

/** Previews the changes, takes the user through any conflicts, and then writes to the main checkout. */
export async function applyWorktree(
  services: ApplyServices,
  worktree: Worktree,
  step: Step = {},
): Promise<void> {
  const { worktrees } = services.checkouts;
  const { fromStart = false } = step;
  if (!(await confirmSave(worktree))) return;
  const preview = await loadPreview(worktrees, worktree, fromStart);
  const open = preview.conflicts.filter(({ resolution }) => !resolution);
  const discarded = fromStart || open.length > 0 ? [] : await findDiscarded(worktrees, worktree, preview);
  const answer =
    step.isResolving && open.length > 0
      ? RESOLVE
      : await askWithLists(applyDialog(worktree, preview, discarded));

  if (answer === REMOVE) return removeWorktree(worktrees, worktree);
  if (answer === FROM_START) return applyWorktree(services, worktree, { fromStart: true });
  if (answer === RESOLVE_AGAIN) {
    for (const { id } of preview.conflicts) await worktrees.conflicts.resolve(worktree.name, id, undefined);
    return applyWorktree(services, worktree, { fromStart, isResolving: true });
  }
  if (answer === RESOLVE) {
    if (await resolveConflicts(worktrees.conflicts, worktree, preview))
      await applyWorktree(services, worktree, { fromStart, isResolving: true });
    return;
  }
  if (answer !== APPLY || !(await confirmUndecided(services.runs, worktree))) return;

  const options = { fromStart, previewId: preview.id };
  const result = await withStatusBar('Applying the worktree', () => worktrees.apply(worktree, options));
  if (result.status === 'done') return reportApplied(worktrees, worktree, result, preview);
  if (result.status === 'outdated' || (await saveConflicting(preview.into, result)))
    await applyWorktree(services, worktree, { fromStart });
}

/** Resumes the apply that this conflict belongs to. */
export async function continueApply(
  services: ApplyServices,
  worktree: Worktree,
  conflictId: string,
): Promise<void> {
  const isIn = async (fromStart: boolean): Promise<boolean> =>
    (await loadPreview(services.checkouts.worktrees, worktree, fromStart)).conflicts.some(
      ({ id }) => id === conflictId,
    );
  const fromStart = !(await isIn(false)) && (await isIn(true));
  await applyWorktree(services, worktree, { fromStart, isResolving: true });
}

function loadPreview(worktrees: Worktrees, worktree: Worktree, fromStart: boolean): Thenable<ApplyPreview> {
  return withStatusBar('Reading the worktree', () => worktrees.previewApply(worktree, { fromStart }));
}

/** The files that were applied earlier, and have since been changed or discarded in the main checkout. */
async function findDiscarded(
  worktrees: Worktrees,
  worktree: Worktree,
  preview: ApplyPreview,
): Promise<string[]> {
  if (!worktrees.containing(worktree.path)?.applied) return [];
  const pathsOf = ({ files, conflicts }: ApplyPreview): string[] =>
    [...files, ...conflicts].map(({ path }) => path);
  const planned = new Set(pathsOf(preview));
  return pathsOf(await loadPreview(worktrees, worktree, true)).filter((path) => !planned.has(path));
}

function applyDialog(worktree: Worktree, preview: ApplyPreview, discarded: readonly string[]): ListDialog {
  const { files, renames, conflicts, foreignCommits } = preview;
  const sources = new Set(renames.values());
  const entries = [
    ...conflicts.map(
      ({ path, resolution }) => `${path} (${resolution ? RESOLVED_AS[resolution] : 'conflict'})`,
    ),
    ...files
      .filter(({ path }) => !sources.has(path))
      .map(
        ({ path, change }) => `${path} (${renames.has(path) ? `renamed from ${renames.get(path)}` : change})`,
      ),
  ];
  const isOpen = conflicts.some(({ resolution }) => !resolution);
  const target = targetName(worktree, preview);
  return {
    question:
      entries.length > 0
        ? `Apply ${count(entries.length, 'file')} to ${target}?`
        : `The worktree has nothing new for ${target}.`,
    parts: [
      { title: 'As uncommitted changes', entries, isMain: true },
      { title: 'Applied before, and changed or discarded since', entries: discarded },
      { title: 'Ignored files, not applied', entries: preview.ignored },
      { title: 'Written by checks, not applied', entries: preview.outputs },
      {
        title: 'Nested repositories, submodule commits and sparse deletions, not applied',
        entries: preview.skipped,
      },
      foreignCommits > 0 &&
        `Not applied: ${count(foreignCommits, 'commit')} that the worktree took from elsewhere.`,
      isOpen && 'Nothing is written until every conflict is resolved.',
    ],
    buttons: [
      ...(isOpen ? [RESOLVE] : entries.length > 0 ? [APPLY] : []),
      ...(conflicts.some(({ resolution }) => resolution) ? [RESOLVE_AGAIN] : []),
      ...(discarded.length > 0 ? [FROM_START] : []),
      ...(entries.length === 0 ? [REMOVE] : []),
    ],
  };
}

function targetName({ repository }: Worktree, { branch }: ApplyPreview): string {
  return branch ? `${branch} in ${basename(repository)}` : basename(repository);
}

async function reportApplied(
  worktrees: Worktrees,
  worktree: Worktree,
  { id, into, files: written }: ApplyWritten,
  preview: ApplyPreview,
): Promise<void> {
  const sources = new Set(preview.renames.values());
  const files = written.filter((path) => !sources.has(path));
  const message = `Applied ${describeFiles(files)} to ${targetName(worktree, preview)}, uncommitted.`;
  const buttons = [...(files.length > 0 ? ['Review', 'Undo'] : []), REMOVE];
  const answer = await inform(message, ...buttons);
  const paths = files.map((path) => join(into, path));
  if (answer === 'Review') await runCommand('review.openAll', { paths });
  else if (answer === 'Undo') await reverseApply(worktrees, id, 'undo');
  else if (answer === REMOVE) await removeWorktree(worktrees, worktree);
}

/** Shows why nothing was applied, and offers to save conflicting unsaved files. Returns whether they were saved. */
async function saveConflicting(root: string, { files, reasons }: ApplyRefused): Promise<boolean> {
  const unsaved = files.flatMap((file) => unsavedFiles(join(root, file)));
  const answer = await askWithLists({
    question: 'Nothing was applied.',
    parts: [{ title: 'In the main checkout', entries: reasons, isMain: true }],
    buttons: unsaved.length > 0 ? ['Save and Continue'] : [],
  });
  if (!answer) return false;
  await saveDocuments(unsaved);
  return true;
}

async function confirmUndecided(runs: Runs, { path }: Worktree): Promise<boolean> {
  const entries = await runs.undecidedIn(path);
  if (entries.length === 0) return true;
  const answer = await askWithLists({
    question: 'Codex changed tests here, and nobody has accepted that.',
    parts: [
      { title: 'Not accepted', entries, isMain: true },
      'If you apply it, no run in the project passes until you accept that or undo it.',
    ],
    buttons: ['Apply Anyway'],
  });
  return answer !== undefined;
}

/** Asks to save the worktree's unsaved files, since only what is on disk is applied. */
async function confirmSave({ path }: Worktree): Promise<boolean> {
  const entries = unsavedFiles(path).map(({ fileName }) => relative(path, fileName));
  if (entries.length === 0) return true;
  const parts = [{ title: 'Unsaved', entries, isMain: true }];
  const question = 'The worktree has unsaved files.';
  if (!(await askWithLists({ question, parts, buttons: ['Save and Continue'] }))) return false;
  await saveDocuments(unsavedFiles(path));
  return true;
}
