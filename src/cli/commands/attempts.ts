import type { Command } from 'commander';
import type { Services } from '../../services/create-services';
import type { RunRequest } from '../../services/gate';
import { InputError } from '../../services/platform/input-error';
import { isOpenGroup, MAX_ATTEMPTS, type AttemptGroup } from '../../shared/attempts';
import type { OnApproval } from '../../shared/prompts';
import type { AttemptFlags } from '../flags/attempt-flags';
import { commandOnRun, intUpTo, jsonFlag, taskNameFlag, type ReportFlags } from '../flags/common-flags';
import { requireAttempts } from '../lookup/find-attempts';
import { attemptsJson, groupOutcome, leadingRun } from '../output/attempts-json';
import { withAttemptsProgress } from '../output/attempts-progress';
import { attemptsLines } from '../output/attempts-text';
import { EXIT, exitCodeOfStop } from '../output/exit-codes';
import { oneLine, print, printErr, printJson } from '../output/terminal';
import type { CliRuntime } from '../runtime/cli-runtime';
import { askToRunSetup } from './start-in-worktree';

interface DriveFlags extends ReportFlags, AttemptFlags {
  readonly branch?: string;
  readonly pr?: boolean;
  readonly onApproval?: OnApproval;
}

const attemptNumber = intUpTo(MAX_ATTEMPTS);

export function addAttemptsCommands(program: Command, runtime: CliRuntime): void {
  const withGroup = async (
    flags: ReportFlags,
    work: (services: Services, group: AttemptGroup) => Promise<void>,
  ): Promise<void> => {
    // The program looks for the enclosing project only for its own commands, and not for theirs.
    await runtime.useEnclosingProject();
    const services = runtime.open();
    await work(services, await requireAttempts(services, runtime.folder, flags.taskName));
  };
  const attempts = program
    .command('attempts')
    .description('show several attempts side by side, compare two, or choose one');

  attempts
    .command('show', { isDefault: true })
    .description('show the attempts side by side')
    .addOption(taskNameFlag())
    .addOption(jsonFlag())
    .action((flags: ReportFlags) =>
      withGroup(flags, (services, group) => showAttempts(services, group, flags)),
    );

  commandOnRun(attempts, 'choose', 'make an attempt that has passed the winner')
    .argument('<number>', 'the attempt', attemptNumber)
    .action((number: number, flags: ReportFlags) =>
      withGroup(flags, async (services, { id, attempts: all }) => {
        const run = all[number - 1]?.run;
        if (!run)
          throw new InputError(
            number > all.length
              ? `There are only ${all.length} attempts.`
              : `Attempt ${number} has not begun.`,
          );
        await showAttempts(services, await services.attempts.choose(id, run.id), flags);
      }),
    );

  attempts
    .command('diff')
    .description('print how the files of two attempts differ')
    .argument('<left>', 'an attempt’s number', attemptNumber)
    .argument('<right>', 'another’s', attemptNumber)
    .addOption(taskNameFlag())
    .action((left: number, right: number, flags: ReportFlags) =>
      withGroup(flags, async (services, { id }) => {
        const patch = await services.attempts.patch(id, left, right);
        if (patch === '') printErr(`Attempts ${left} and ${right} have the same files.`);
        else print(patch);
      }),
    );
}

export async function runAttempts(
  runtime: CliRuntime,
  services: Services,
  request: RunRequest,
  flags: DriveFlags,
): Promise<void> {
  const { models, attempts: count = models?.length, maxParallel: parallel, branch, pr: pullRequest } = flags;
  if (count === undefined) throw new InputError('--max-parallel is for several attempts. Add --attempts N.');
  printErr(await services.results.notesOnStart(request.folder, { branch, pullRequest }));
  const skipsSetup = await asksToSkipSetup(runtime, services, request.folder);
  const group = await services.attempts.create({
    skipsSetup,
    ...request,
    count,
    models,
    parallel,
    branch,
    pullRequest,
  });
  await drive(runtime, services, group, flags);
}

export async function resumeAttempts(
  runtime: CliRuntime,
  services: Services,
  group: AttemptGroup,
  request: Partial<RunRequest>,
  flags: DriveFlags,
): Promise<void> {
  const { branch, pr: pullRequest } = flags;
  const changes = {
    ...request,
    ...(branch !== undefined && { branch }),
    ...(pullRequest && { pullRequest }),
  };
  const hasAllRuns = group.attempts.every(({ run }) => run) || !isOpenGroup(group);
  const skipsSetup = !hasAllRuns && (await asksToSkipSetup(runtime, services, group.folder));
  await drive(runtime, services, await services.attempts.reopen(group.id, { ...changes, skipsSetup }), flags);
}

export async function stopAttempts(
  services: Services,
  { id }: AttemptGroup,
  flags: ReportFlags,
): Promise<void> {
  await showAttempts(services, await services.attempts.stop(id), flags);
}

export async function abandonAttempts(
  services: Services,
  { id }: AttemptGroup,
  flags: ReportFlags,
): Promise<void> {
  await showAttempts(services, await services.attempts.abandon(id), flags);
}

export async function showAttempts(
  { runs }: Services,
  group: AttemptGroup,
  { json }: ReportFlags,
): Promise<void> {
  if (!json) return print(attemptsLines(group));
  const run = leadingRun(group);
  printJson(attemptsJson(group, run && (await runs.compare(run))));
}

/** Asks once for all attempts, and throws if the setup command gets no answer. */
async function asksToSkipSetup(
  { stop }: CliRuntime,
  { checkouts }: Services,
  folder: string,
): Promise<boolean> {
  return (
    (await checkouts.worktrees.confirmSetup(folder, (command) => askToRunSetup(command, stop))) === 'skip'
  );
}

async function drive(
  runtime: CliRuntime,
  services: Services,
  opened: AttemptGroup,
  flags: DriveFlags,
): Promise<void> {
  const { id, name, folder, attempts, parallel } = opened;
  if (isOpenGroup(opened))
    printErr(
      oneLine(`${attempts.length} attempts at "${name}" in worktrees of ${folder}, ${parallel} at a time.`),
    );
  const options = { onApproval: flags.onApproval ?? 'stop', signal: runtime.stop };
  const group = await withAttemptsProgress(services.attempts, id, () => services.attempts.drive(id, options));
  process.exitCode = group.problem ? EXIT.failed : exitCodeOfStop({ kind: groupOutcome(group) ?? 'stopped' });
  await showAttempts(services, group, flags);
}
