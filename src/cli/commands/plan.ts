import type { Command } from 'commander';
import { commandToPaste } from '../../services/platform/process/quoting';
import { section } from '../output/run-text';
import { oneLine, print, printJson, quoted, say } from '../output/terminal';
import { savePlan, templateOf } from '../output/plan-file';
import { addTurnFlags, objectiveFlag, openFor, requestOf, type RunFlags } from '../flags/run';
import type { Runtime } from '../runtime/runtime';

export function registerPlan(program: Command, runtime: Runtime): void {
  const command = program
    .command('plan')
    .description('have Codex split an objective into tasks, and stop there')
    .addOption(objectiveFlag().makeOptionMandatory());
  addTurnFlags(command).action((flags: RunFlags & { objective: string }) => plan(runtime, flags));
}

async function plan(runtime: Runtime, flags: RunFlags & { objective: string }): Promise<void> {
  const { objective, plannerCommand, codexCommand } = flags;
  const { runs } = openFor(runtime, { codexCommand: plannerCommand ?? codexCommand });
  const request = { ...(await requestOf(runtime, flags)), objective };
  say('PLANNING');
  const tasks = await runs.plan(request, { unattended: true, signal: runtime.stop });
  if (flags.json) return printJson(templateOf(tasks));

  const file = await savePlan(runtime.data, tasks);
  const next = commandToPaste(['wheelhouse', 'run', '--objective', objective, '--tasks', file]);
  print([
    ...tasks.flatMap(({ id, title, description }) => [oneLine(`${id}: ${title}`), ...quoted(description)]),
    ...section(`Edit ${file} if you like, then`, [`  ${next}`]),
  ]);
}
