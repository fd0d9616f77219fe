import type { Command } from 'commander';
import { commandToPaste } from '../../services/platform/process/quoting';
import {
  addTurnFlags,
  objectiveFlag,
  onApprovalFlag,
  openForRun,
  runRequest,
  type RunFlags,
} from '../flags/run-flags';
import { planTemplate, savePlan } from '../output/plan-file';
import { textSection } from '../output/run-text';
import { oneLine, print, printErr, printJson, quoteLines } from '../output/terminal';
import type { CliRuntime } from '../runtime/cli-runtime';

export function addPlanCommand(program: Command, runtime: CliRuntime): void {
  const command = program
    .command('plan')
    .description('have Codex split an objective into tasks, and stop there')
    .addOption(objectiveFlag().makeOptionMandatory())
    .addOption(onApprovalFlag());
  addTurnFlags(command).action((flags: RunFlags & { objective: string }) => plan(runtime, flags));
}

async function plan(runtime: CliRuntime, flags: RunFlags & { objective: string }): Promise<void> {
  const { objective, plannerCommand, codexCommand } = flags;
  const { runs } = openForRun(runtime, { codexCommand: plannerCommand ?? codexCommand });
  const request = { ...(await runRequest(runtime, flags)), objective };
  await runs.requireAgent();
  printErr('PLANNING');
  const tasks = await runs.plan(request, { onApproval: flags.onApproval ?? 'stop', signal: runtime.stop });
  if (flags.json) return printJson(planTemplate(tasks));

  const file = await savePlan(runtime.data, tasks);
  const next = commandToPaste(['wheelhouse', 'run', '--objective', objective, '--tasks', file]);
  print([
    ...tasks.flatMap(({ id, title, description }) => [
      oneLine(`${id}: ${title}`),
      ...quoteLines(description),
    ]),
    ...textSection(`Edit ${file} if you like, then`, [`  ${next}`]),
  ]);
}
