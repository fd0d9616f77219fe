import type { Command } from 'commander';
import { commandOnRun, type ReportFlags } from '../flags/common-flags';
import { findRun, noRunMessage } from '../lookup/find-run';
import { EXIT, exitCodeOfGate } from '../output/exit-codes';
import { gateJson } from '../output/json';
import { gateLines, runHeadline } from '../output/run-text';
import { closingLines } from '../output/show-run';
import { print, printJson } from '../output/terminal';
import type { CliRuntime } from '../runtime/cli-runtime';

export function addGateCommands(program: Command, runtime: CliRuntime): void {
  commandOnRun(program, 'gate', 'judge the gate on the present files, running no check').action(
    (flags: ReportFlags) => runGate(runtime, 'judge', flags),
  );
  commandOnRun(program, 'close', 'finish a run, if its gate passes now').action((flags: ReportFlags) =>
    runGate(runtime, 'close', flags),
  );
}

async function runGate(runtime: CliRuntime, action: 'judge' | 'close', flags: ReportFlags): Promise<void> {
  const services = runtime.open();
  const found = await findRun(services.runs, runtime.folder, flags.taskName);
  const run = found && (await services.runs[action](found.id));
  process.exitCode = run ? exitCodeOfGate(run) : EXIT.failed;

  if (flags.json) return printJson(gateJson(run ?? { gate: [], breaches: [], accepted: [] }));
  if (!run) return print(['The gate does not pass.', noRunMessage(runtime.folder)]);
  print([runHeadline(run), ...gateLines(run, true), ...(await closingLines(run, services))]);
}
