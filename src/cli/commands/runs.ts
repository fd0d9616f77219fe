import type { Command } from 'commander';
import type { Services } from '../../services/create-services';
import { InputError } from '../../services/platform/input-error';
import type { Access } from '../../shared/conversation';
import type { Run } from '../../shared/gate';
import { exitCodeOfHalt } from '../output/exit-codes';
import { requireRun } from '../lookup/run';
import { taskNameFlag } from '../flags/common';
import { withProgress } from '../output/progress';
import { commandFor, runLines, section } from '../output/run-text';
import { showRun } from '../output/show-run';
import { oneLine, print, say } from '../output/terminal';
import { savePlan } from '../output/plan-file';
import { addRunFlags, objectiveFlag, openFor, requestOf, type RunFlags } from '../flags/run';
import type { Runtime } from '../runtime/runtime';

type NewRunFlags = RunFlags & { readonly objective: string };

export function registerRuns(program: Command, runtime: Runtime): void {
  const creating = (name: string, description: string): Command =>
    addRunFlags(
      program
        .command(name)
        .description(description)
        .addOption(objectiveFlag().makeOptionMandatory())
        .addOption(taskNameFlag('the run’s name (default: the objective)')),
    );

  creating('run', 'have Codex work on an objective until the gate passes')
    .option('--plan-only', 'stop once there are tasks, so that you can edit them')
    .action((flags: NewRunFlags) => run(runtime, flags));

  const resuming = program
    .command('resume')
    .description('go on with a run, applying whatever is given')
    .addOption(taskNameFlag())
    .addOption(objectiveFlag());
  addRunFlags(resuming).action((flags: RunFlags) => resume(runtime, flags));

  creating('start', 'open a run, without starting the agent').action((flags: NewRunFlags) =>
    start(runtime, flags),
  );
}

async function run(runtime: Runtime, flags: NewRunFlags): Promise<void> {
  const services = openFor(runtime, flags);
  await checkAccess(services, runtime.folder, flags.access);
  await drive(runtime, services, await create(runtime, services, flags), flags);
}

async function resume(runtime: Runtime, flags: RunFlags): Promise<void> {
  const services = openFor(runtime, flags);
  const request = await requestOf(runtime, flags);
  await checkAccess(services, request.folder, flags.access);
  const { name } = await requireRun(services.runs, request.folder, flags.taskName);
  await drive(runtime, services, await services.runs.reopen({ ...request, name }), flags);
}

async function start(runtime: Runtime, flags: NewRunFlags): Promise<void> {
  const services = openFor(runtime, flags);
  const created = await create(runtime, services, flags);
  announce(created);
  const prepared = await withProgress(created, services, () =>
    services.runs.prepare(created.id, runtime.stop),
  );
  await showRun(prepared, services, flags);
}

async function create(runtime: Runtime, { runs }: Services, flags: NewRunFlags): Promise<Run> {
  const request = await requestOf(runtime, flags);
  const profilePath = request.profilePath ?? (await runtime.gateFile('profile'));
  return runs.create({ ...request, objective: flags.objective, profilePath });
}

async function drive(runtime: Runtime, services: Services, opened: Run, flags: RunFlags): Promise<void> {
  announce(opened);
  const options = { unattended: true, signal: runtime.stop };
  const halted = await withProgress(opened, services, () => services.runs.drive(opened.id, options));
  process.exitCode = exitCodeOfHalt(halted.halt);
  if (halted.halt.kind !== 'planned' || flags.json) return showRun(halted, services, flags);

  const file = await savePlan(runtime.data, halted.tasks);
  const next = commandFor(halted, 'resume', '--tasks', file);
  print([...runLines(halted, false), ...section(`Edit ${file} if you like, then`, [`  ${next}`])]);
}

function announce({ name, folder, profile }: Run): void {
  say(oneLine(`Run "${name}" in ${folder}, with the profile ${profile.name}.`));
}

/** A chat falls back to less access when a mode is unavailable. Here the user named the mode, so it is an error. */
async function checkAccess({ codex }: Services, folder: string, access: Access | undefined): Promise<void> {
  if (!access || access === 'default') return;
  const offered = (await codex.policies.options(codex.server, folder)).choices.map(({ id }) => id);
  if (!offered.includes(access))
    throw new InputError(
      `Codex’s configuration does not offer the access ${access} here. Choose from: ${offered.join(', ')}.`,
    );
}
