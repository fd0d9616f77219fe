import { Command, CommanderError } from 'commander';
import { inspect } from 'node:util';
import { version } from '../../package.json';
import { OldNodeError } from '../services/platform/node-version';
import { isStorageError } from '../services/platform/database/storage-error';
import { messageOf } from '../shared/errors';
import { registerAccounts } from './commands/accounts';
import { registerAgmsg } from './commands/agmsg';
import { registerAppHook } from './commands/app-hook';
import { registerDoctor } from './commands/doctor';
import { registerGate } from './commands/gate';
import { registerMonitor } from './commands/monitor';
import { registerInstall } from './commands/install';
import { registerLogin } from './commands/login';
import { registerPlan } from './commands/plan';
import { registerRemote } from './commands/remote';
import { registerReports } from './commands/reports';
import { registerRuns } from './commands/runs';
import { registerSchedule } from './commands/schedule';
import { registerSend } from './commands/send';
import { registerServe } from './commands/serve';
import { registerService } from './commands/service';
import { registerSteering } from './commands/steering';
import { registerThreads } from './commands/threads';
import { registerTrust } from './commands/trust';
import { registerVerify } from './commands/verify';
import { EXIT, exitCodeOfError } from './output/exit-codes';
import { handOver, takeOver } from './hand-over';
import { outliveReaders, say } from './output/terminal';
import { Runtime } from './runtime/runtime';
import { respell } from './flags/spellings';

/** A command that has not finished this long after Ctrl-C is considered stuck, and the process exits. */
const STOP_GRACE_MS = 15_000;

const GROUPS = {
  'Runs:': [registerRuns, registerPlan, registerVerify, registerGate],
  'Run control:': [registerSteering],
  'Reports:': [registerReports],
  'Threads and servers:': [registerThreads, registerAppHook, registerSend, registerServe, registerRemote],
  'Automation:': [registerMonitor, registerAgmsg, registerSchedule, registerService],
  'Setup:': [registerInstall, registerLogin, registerAccounts, registerTrust, registerDoctor],
};

const NOTES = `
Examples:
  wheelhouse verify --profile checks.json
  wheelhouse run --task-name dates --objective "Fix the date parser"
  wheelhouse resume --task-name dates --prompt "Keep the old format too"

The project is the current folder, or CODEX_CONTROL_REPO_ROOT.
Flags can also be spelled as in PowerShell: -TaskName for --task-name.
Exit codes: 0 done or passed, 1 failed, 2 bad input, 3 waits for a person.`;

/** Sets `process.exitCode`, as the commands do. */
export async function runCommandLine(args: readonly string[]): Promise<void> {
  takeOver();
  outliveReaders(() => (process.exitCode ||= EXIT.failed));
  const runtime = new Runtime(stopSignal());
  runtime.stop.addEventListener('abort', () => setTimeout(() => process.exit(EXIT.failed), STOP_GRACE_MS));
  process.on('uncaughtException', (error) => {
    say(isStorageError(error) ? `error: ${error.message}` : inspect(error));
    process.exit(EXIT.failed);
  });
  try {
    await carryOut(args, runtime)
      .finally(() => runtime.close())
      .finally(() => runtime.throwIfDamaged());
  } catch (error) {
    process.exitCode = explain(error);
  }
}

async function carryOut(args: readonly string[], runtime: Runtime): Promise<void> {
  const program = createProgram(runtime);
  try {
    await program.parseAsync(respell(program, args, 'status'), { from: 'user' });
  } catch (error) {
    if (!(error instanceof OldNodeError)) throw error;
    process.exitCode = await handOver(args, runtime.data, runtime.stop);
  }
}

function createProgram(runtime: Runtime): Command {
  const program = new Command('wheelhouse')
    .description('Has Codex work on an objective until the project’s checks pass.')
    .version(version, '--version', 'print the version')
    .helpOption('-h, --help', 'print help, also after a command')
    .configureHelp({ subcommandTerm: (command) => command.name(), showGlobalOptions: true })
    .addHelpText('after', NOTES)
    .showHelpAfterError('Add --help to see what is possible.')
    .configureOutput({ outputError: (message) => say(message.trimEnd()) })
    .exitOverride();
  for (const [heading, registrations] of Object.entries(GROUPS)) {
    program.commandsGroup(heading);
    for (const register of registrations) register(program, runtime);
  }
  return program.helpCommand('help [command]', 'print a command’s flags');
}

function explain(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  say(`error: ${messageOf(error)}`);
  return exitCodeOfError(error);
}

/** A second signal does not force an exit, since the terminal and a parent process may each send the same one. */
function stopSignal(): AbortSignal {
  const stopping = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(signal, () => stopping.abort(new Error('Stopped.')));
  return stopping.signal;
}
