import type { Services } from '../../services/create-services';
import { InputError } from '../../services/platform/input-error';
import { commandToPaste } from '../../services/platform/process/quoting';
import type { ApplyPreview, Worktree } from '../../services/worktrees';
import { count } from '../../shared/format';
import { isOpenRun, runStatusLabel } from '../../shared/status-label';
import { findWorktree } from '../lookup/find-worktree';
import { EXIT } from '../output/exit-codes';
import { oneLine, print, printErr, printJson } from '../output/terminal';
import { leftOutJson, leftOutSections, pathSection } from '../output/worktree-text';
import type { CliRuntime } from '../runtime/cli-runtime';

export interface WorktreeApplyFlags {
  readonly dryRun?: boolean;
  readonly fromStart?: boolean;
  readonly prefer?: 'checkout' | 'worktree';
  readonly force?: boolean;
  readonly json?: boolean;
}

type Outcome =
  | { readonly status: 'applied' | 'preview' | 'nothing_new' }
  | { readonly status: 'conflict' | 'unaccepted_tests'; readonly reasons: readonly string[] };

export async function applyWorktreeCommand(
  runtime: CliRuntime,
  typed: string,
  flags: WorktreeApplyFlags,
): Promise<void> {
  const services = runtime.open();
  const { worktrees } = services.checkouts;
  const worktree = await findWorktree(services, runtime.folder, typed, worktrees.list());
  await worktrees.assertIdle(worktree);
  const [run] = await services.runs.list([worktree.path]);
  if (run && isOpenRun(run))
    printErr(oneLine(`Its run “${run.name}” has not passed: ${runStatusLabel(run).label.toLowerCase()}.`));

  const preview = await worktrees.previewApply(worktree, { fromStart: flags.fromStart });
  const outcome = await write(services, worktree, preview, flags);
  const reasons = 'reasons' in outcome ? outcome.reasons : [];
  if (reasons.length > 0) process.exitCode = EXIT.waitsForPerson;
  if (!flags.json) return print([...outcomeLines(worktree, preview, outcome), ...leftOutSections(preview)]);
  const { into, branch = null, files } = preview;
  const conflicts = preview.conflicts.map(({ path }) => path);
  printJson({
    name: worktree.name,
    status: outcome.status,
    into,
    branch,
    files,
    conflicts,
    reasons,
    not_applied: leftOutJson(preview),
  });
}

async function write(
  { checkouts: { worktrees }, runs }: Services,
  worktree: Worktree,
  preview: ApplyPreview,
  { dryRun, fromStart, prefer, force }: WorktreeApplyFlags,
): Promise<Outcome> {
  if (preview.files.length + preview.conflicts.length === 0) return { status: 'nothing_new' };
  const undecided = force ? [] : await runs.undecidedIn(worktree.path);
  if (undecided.length > 0) return { status: 'unaccepted_tests', reasons: undecided };
  const open = preview.conflicts.filter(({ resolution }) => !resolution);
  if (open.length > 0 && !prefer)
    return { status: 'conflict', reasons: open.map(({ path }) => `${path} was changed on both sides`) };
  if (dryRun) return { status: 'preview' };

  const side = prefer === 'checkout' ? 'current' : 'incoming';
  for (const { id } of open) await worktrees.conflicts.resolve(worktree.name, id, side);
  const result = await worktrees.apply(worktree, { fromStart, previewId: preview.id });
  if (result.status === 'outdated')
    throw new Error('Files changed meanwhile, so nothing was applied. Try again.');
  return result.status === 'done' ? { status: 'applied' } : { status: 'conflict', reasons: result.reasons };
}

function outcomeLines(
  { name, applied }: Worktree,
  { into, files, conflicts }: ApplyPreview,
  outcome: Outcome,
): string[] {
  const entries = [
    ...files.map(({ path, change }) => `${path} (${change})`),
    ...conflicts.map(({ path }) => `${path} (conflict)`),
  ];
  const what = oneLine(`${count(entries.length, 'file')} of ${name} to ${into}`);
  switch (outcome.status) {
    case 'nothing_new':
      return [
        `${name} has nothing new.${applied ? ' If you discarded what was applied, add --from-start.' : ''}`,
      ];
    case 'preview':
      return [`This would apply ${what}.`, ...pathSection('Files', entries)];
    case 'applied': {
      const undo = commandToPaste(['wheelhouse', 'worktree', 'undo', name]);
      return [`Applied ${what}, uncommitted. “${undo}” takes that back.`, ...pathSection('Files', entries)];
    }
    case 'conflict':
      return [
        'Nothing was applied. Merge in the editor with “Apply Worktree to Main Checkout”, or add --prefer checkout or --prefer worktree.',
        ...pathSection('Conflicts', outcome.reasons),
      ];
    case 'unaccepted_tests':
      return [
        'Nothing was applied, because Codex changed tests and nobody has accepted that. See “wheelhouse status”, or add --force.',
        ...pathSection('Not accepted', outcome.reasons),
      ];
  }
}

export async function reverseApplyCommand(
  runtime: CliRuntime,
  typed: string,
  direction: 'undo' | 'redo',
  { force: overwrite, json }: Pick<WorktreeApplyFlags, 'force' | 'json'>,
): Promise<void> {
  const services = runtime.open();
  const { worktrees } = services.checkouts;
  const applies = worktrees.listApplies();
  const candidates = [...new Set(applies.map(({ worktree }) => worktree))].flatMap(
    (name) => worktrees.named(name) ?? [],
  );
  const { name } = await findWorktree(services, runtime.folder, typed, candidates, 'applied worktree');
  const apply = applies.find(
    ({ worktree, undone }) => worktree === name && undone === (direction === 'redo'),
  );
  if (!apply) throw new InputError(`${name} has no apply to ${direction}.`);

  const result = await (direction === 'undo'
    ? worktrees.undoApply(apply.id, { overwrite })
    : worktrees.redoApply(apply.id, { overwrite }));
  const { status, files } = result;
  if (status === 'conflict') process.exitCode = EXIT.waitsForPerson;
  if (json) return printJson({ name, status, into: apply.into, files });
  if (result.status === 'done')
    return print([
      `${direction === 'undo' ? 'Undid' : 'Redid'} the apply of ${name}.`,
      ...pathSection('Files', files),
    ]);
  const opposite = direction === 'undo' ? 'redo' : 'undo';
  const advice = result.canOverwrite
    ? ` --force replaces those edits, and ${opposite} brings them back.`
    : '';
  print([`Nothing was changed.${advice}`, ...pathSection('In the main checkout', result.reasons)]);
}
