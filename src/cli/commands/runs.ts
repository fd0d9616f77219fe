import type { Command } from 'commander';
import type { Services } from '../../services/create-services';
import { validateRunRequest, type RunRequest } from '../../services/gate';
import { loadProfile, loadTemplate } from '../../services/gate/profiles';
import { InputError } from '../../services/platform/input-error';
import { isOpenGroup } from '../../shared/attempts';
import type { Access } from '../../shared/conversation';
import type { Run } from '../../shared/runs';
import { asksForBranch, isOpenRun } from '../../shared/status-label';
import { addAttemptFlags, wantsAttempts, type AttemptFlags } from '../flags/attempt-flags';
import { taskNameFlag } from '../flags/common-flags';
import {
  addBranchFlags,
  addRunFlags,
  objectiveFlag,
  onApprovalFlag,
  openForRun,
  runRequest,
  type RunFlags,
} from '../flags/run-flags';
import { findAttempts } from '../lookup/find-attempts';
import { requireRun } from '../lookup/find-run';
import { exitCodeOfRun } from '../output/exit-codes';
import { savePlan } from '../output/plan-file';
import { withRunProgress } from '../output/run-progress';
import { runCommandText, runLines, textSection } from '../output/run-text';
import { showRun } from '../output/show-run';
import { oneLine, print, printErr } from '../output/terminal';
import type { CliRuntime } from '../runtime/cli-runtime';
import { resumeAttempts, runAttempts } from './attempts';
import { profileForNewRun } from './init';
import { createInWorktree } from './start-in-worktree';

type NewRunFlags = RunFlags & AttemptFlags & { readonly objective: string };

export function addRunCommands(program: Command, runtime: CliRuntime): void {
  const newRunCommand = (name: string, description: string): Command =>
    addRunFlags(
      addBranchFlags(
        program
          .command(name)
          .description(description)
          .addOption(objectiveFlag().makeOptionMandatory())
          .addOption(taskNameFlag('the run’s name (default: the objective)'))
          .option('--worktree', 'work in a new Git worktree, apart from the checkout'),
      ),
    );

  addAttemptFlags(newRunCommand('run', 'have Codex work on an objective until the gate passes'))
    .option('--plan-only', 'stop once there are tasks, so that you can edit them')
    .addOption(onApprovalFlag())
    .action((flags: NewRunFlags) => run(runtime, flags));

  const resumeCommand = program
    .command('resume')
    .description('go on with a run, applying whatever is given')
    .addOption(taskNameFlag())
    .addOption(objectiveFlag())
    .addOption(onApprovalFlag());
  addRunFlags(addBranchFlags(resumeCommand)).action((flags: RunFlags) => resume(runtime, flags));

  newRunCommand('start', 'open a run, without starting the agent').action((flags: NewRunFlags) =>
    start(runtime, flags),
  );
}

async function run(runtime: CliRuntime, flags: NewRunFlags): Promise<void> {
  const services = openForRun(runtime, flags);
  const request = await newRunRequest(runtime, flags);
  // Bad input is reported first, so that its exit code does not depend on the state of Codex.
  validateRunRequest(request);
  await loadProfile(request.profilePath);
  if (request.templatePath) await loadTemplate(request.templatePath);
  await services.runs.requireAgent();
  await checkAccess(services, runtime.folder, flags.access);
  if (wantsAttempts(flags)) return runAttempts(runtime, services, request, flags);
  await drive(runtime, services, await create(runtime, services, request, flags), flags);
}

async function resume(runtime: CliRuntime, flags: RunFlags): Promise<void> {
  const services = openForRun(runtime, flags);
  const request = await runRequest(runtime, flags);
  await checkAccess(services, request.folder, flags.access);
  const group = await findAttempts(services, request.folder, flags.taskName);
  if (group && (isOpenGroup(group) || flags.taskName !== undefined))
    return resumeAttempts(runtime, services, group, request, flags);
  const found = await requireRun(services, request.folder, flags.taskName, isResumable);
  const { name, folder, worktree } = found;
  if (worktree?.isRemoved && (isOpenRun(found) || (request.prompt ?? request.objective) !== undefined))
    throw new InputError(`The worktree of "${name}" is removed. Restore it, or start a new run.`);
  const delivery = { branch: flags.branch, pullRequest: flags.pr };
  if (asksForBranch(delivery)) await services.results.request(found.id, delivery, runtime.stop);
  if (flags.pr) printErr(await services.results.notesOnPush(found.id));
  await drive(
    runtime,
    services,
    await services.runs.reopen({ ...request, name, folder, planOnly: false }),
    flags,
  );
}

function isResumable(run: Run): boolean {
  return run.startedBy === undefined && (isOpenRun(run) || run.result?.problem !== undefined);
}

async function start(runtime: CliRuntime, flags: NewRunFlags): Promise<void> {
  const services = openForRun(runtime, flags);
  const created = await create(runtime, services, await newRunRequest(runtime, flags), flags);
  printHeader(created);
  const prepared = await withRunProgress(created, services, () =>
    services.runs.prepare(created.id, runtime.stop),
  );
  await showRun(prepared, services, flags);
}

async function newRunRequest(runtime: CliRuntime, flags: NewRunFlags): Promise<RunRequest> {
  const request = await runRequest(runtime, flags);
  const profilePath = request.profilePath ?? (await profileForNewRun(runtime));
  return { ...request, objective: flags.objective, profilePath };
}

function create(runtime: CliRuntime, services: Services, request: RunRequest, flags: RunFlags): Promise<Run> {
  const isApart = flags.worktree || flags.pr || flags.branch !== undefined;
  return isApart ? createInWorktree(runtime, services, request, flags) : services.runs.create(request);
}

async function drive(runtime: CliRuntime, services: Services, opened: Run, flags: RunFlags): Promise<void> {
  printHeader(opened);
  const options = { onApproval: flags.onApproval ?? 'stop', signal: runtime.stop };
  const stopped = await withRunProgress(opened, services, () => services.results.drive(opened.id, options));
  process.exitCode = exitCodeOfRun(stopped);
  if (stopped.halt.kind !== 'planned' || flags.json) return showRun(stopped, services, flags);

  const file = await savePlan(runtime.data, stopped.tasks);
  const next = runCommandText(stopped, 'resume', '--tasks', file);
  print([...runLines(stopped, false), ...textSection(`Edit ${file} if you like, then`, [`  ${next}`])]);
}

function printHeader({ name, folder, profile }: Run): void {
  printErr(oneLine(`Run "${name}" in ${folder}, with the profile ${profile.name}.`));
}

/** A chat falls back to less access when a mode is unavailable. Here the user named the mode, so it is an error. */
async function checkAccess({ codex }: Services, folder: string, access: Access | undefined): Promise<void> {
  if (!access || access === 'default') return;
  const available = (await codex.policies.options(codex.server, folder)).choices.map(({ id }) => id);
  if (!available.includes(access))
    throw new InputError(
      `Codex’s configuration does not offer the access ${access} here. Choose from: ${available.join(', ')}.`,
    );
}
