import type { Command } from 'commander';
import { serveWindow } from '../../services/automation/background';
import { formatDateTime } from '../../shared/recurrence-text';
import { oneLine, printErr } from '../output/terminal';
import type { CliRuntime } from '../runtime/cli-runtime';

/** Not in the help: only the editor starts it, for a run that is to outlive its window. */
export function addBackgroundCommand(program: Command, runtime: CliRuntime): void {
  const write = (message: string): void => printErr(`${formatDateTime(Date.now())} ${oneLine(message)}`);
  program.command('background', { hidden: true }).action(() =>
    serveWindow({
      input: process.stdin,
      output: process.stdout,
      log: { info() {}, warn: write, error: write },
      stop: runtime.stop,
      open: (options) => runtime.openForWindow(options).backgroundDriver,
    }),
  );
}
