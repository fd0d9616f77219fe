import type { Command } from 'commander';
import { EXIT, exitCodeOfGate } from '../output/exit-codes';
import { findRun, noRunIn } from '../lookup/run';
import { jsonFlag, taskNameFlag, type ReportFlags } from '../flags/common';
import { gateJson } from '../output/json';
import { gateLines, headline, nextSteps } from '../output/run-text';
import { heldLines } from '../output/show-run';
import { print, printJson } from '../output/terminal';
import type { Runtime } from '../runtime/runtime';

export function registerGate(program: Command, runtime: Runtime): void {
  program
    .command('gate')
    .description('judge the gate on the present files, running no check')
    .addOption(taskNameFlag())
    .addOption(jsonFlag())
    .action((flags: ReportFlags) => askGate(runtime, 'judge', flags));

  program
    .command('close')
    .description('finish a run, if its gate passes now')
    .addOption(taskNameFlag())
    .addOption(jsonFlag())
    .action((flags: ReportFlags) => askGate(runtime, 'close', flags));
}

async function askGate(runtime: Runtime, to: 'judge' | 'close', flags: ReportFlags): Promise<void> {
  const services = runtime.open();
  const found = await findRun(services.runs, runtime.folder, flags.taskName);
  const run = found && (await services.runs[to](found.id));
  process.exitCode = run ? exitCodeOfGate(run) : EXIT.failed;

  if (flags.json) return printJson(gateJson(run ?? { gate: [], breaches: [], accepted: [] }));
  if (!run) return print(['The gate does not pass.', noRunIn(runtime.folder)]);
  print([headline(run), ...gateLines(run, true), ...(await heldLines(run, services)), ...nextSteps(run)]);
}
