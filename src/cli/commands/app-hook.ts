import { Option, type Command } from 'commander';
import { resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import type { StopHookStatus } from '../../services/automation/stop-hook';
import { messageOf } from '../../shared/errors';
import { jsonFlag, nonEmpty } from '../flags/common-flags';
import { factPairs, printRows } from '../output/tab-rows';
import { print, printErr, printJson } from '../output/terminal';
import type { CliRuntime } from '../runtime/cli-runtime';

interface Flags {
  readonly session: string;
  readonly codexHome?: string;
  readonly json?: boolean;
}

interface EnableFlags extends Flags {
  readonly team: string;
  readonly name: string;
  readonly cwd?: string;
  readonly agmsgDb?: string;
}

const sessionFlag = (): Option =>
  new Option('--session <id>', 'the thread’s id').env('CODEX_THREAD_ID').makeOptionMandatory();
const homeFlag = (): Option =>
  new Option('--codex-home <folder>', 'that Codex’s home (default: CODEX_HOME, or ~/.codex)').argParser(
    nonEmpty,
  );

export function addAppHookCommands(program: Command, runtime: CliRuntime): void {
  const group = program
    .command('app-hook')
    .description('have a Codex that has no socket wait for agmsg mail');
  group
    .command('enable')
    .description('make a thread wait for mail at the end of each turn')
    .requiredOption('--team <team>', 'the agmsg team', nonEmpty)
    .requiredOption('--name <name>', 'the member whose mail it gets', nonEmpty)
    .addOption(sessionFlag())
    .option('--cwd <folder>', 'the thread’s folder (default: the current one)', nonEmpty)
    .option('--agmsg-db <file>', 'the store, if it is not agmsg’s own', nonEmpty)
    .addOption(homeFlag())
    .action((flags: EnableFlags) => enable(runtime, flags));
  group
    .command('disable')
    .description('stop a thread from waiting for mail')
    .addOption(sessionFlag())
    .addOption(homeFlag().hideHelp())
    .action(({ session }: Flags) => {
      const removed = runtime.stopHook().disable(session);
      printRows([['app-hook', 'disabled', ...factPairs({ session, removed })]]);
    });
  group
    .command('status')
    .description('show whether the hook is installed, trusted and on for a thread')
    .addOption(sessionFlag())
    .addOption(homeFlag())
    .addOption(jsonFlag())
    .action((flags: Flags) => showStatus(runtime, flags));

  program.command('__app-stop-hook', { hidden: true }).action(() => runStopHook(runtime));
  addSkillCommands(program, runtime);
}

function addSkillCommands(program: Command, runtime: CliRuntime): void {
  const group = program
    .command('skill')
    .description('teach a Codex to turn the hook and a heartbeat on and off');
  group
    .command('install')
    .description('write the skill into a Codex home')
    .addOption(homeFlag())
    .action(async ({ codexHome }: Flags) => {
      const file = runtime.stopHook(codexHome).installSkill(await runtime.launcher());
      print(`Wrote ${file}. In a new thread, ask Codex to listen for agmsg mail.`);
    });
  group
    .command('uninstall')
    .description('remove the skill')
    .addOption(homeFlag())
    .action(({ codexHome }: Flags) => {
      const file = runtime.stopHook(codexHome).uninstallSkill();
      print(file ? `Removed ${file}.` : 'The skill is not installed there.');
    });
}

async function enable(runtime: CliRuntime, flags: EnableFlags): Promise<void> {
  const { session, team, name, agmsgDb, cwd = '.' } = flags;
  const appHook = runtime.stopHook(flags.codexHome);
  const inbox = { team, name, agmsg_db: agmsgDb && resolve(agmsgDb) };
  const hook = appHook.enable(session, inbox, cwd, await runtime.launcher());
  const status = await appHook.status(session);
  printRows([['app-hook', 'enabled', ...factPairs({ session, hook, team, name, cwd: status.marker?.cwd })]]);
  printWarnings(status);
}

async function showStatus(runtime: CliRuntime, { session, codexHome, json }: Flags): Promise<void> {
  const status = await runtime.stopHook(codexHome).status(session);
  const { marker, trust, isPending: pending, hooksFile, hasConflict, problems } = status;
  const installed = trust !== undefined;
  const enabled = marker !== undefined;
  const { team = null, name = null, cwd = null } = marker ?? {};
  const facts = { session, installed, enabled, team, name, cwd };
  if (json) {
    const messages = problems.map(({ message }) => message);
    const more = { hooks_file: hooksFile, conflict: hasConflict, problems: messages };
    return printJson({ ...facts, trust: trust ?? null, pending, ...more });
  }
  printRows([['app-hook', 'status', ...factPairs(facts)]]);
  if (pending) printErr('Mail was delivered to this thread. It is redelivered unless that turn completes.');
  printWarnings(status);
}

function printWarnings({ trust, hooksFile, hasConflict, problems }: StopHookStatus): void {
  if (trust && trust !== 'trusted') {
    printRows([['app-hook', 'trust-required', 'action=codex-app-settings-hooks']]);
    printErr(
      trust === 'unknown'
        ? `Whether Codex trusts the hook is unknown, because the config.toml beside ${hooksFile} cannot be read.`
        : `Codex skips the hook in ${hooksFile} while it is ${trust}. Allow it in the app’s Hooks settings, or with /hooks.`,
    );
  }
  if (hasConflict) printErr(`codex-monitor’s hook would take the same mail. Remove it from ${hooksFile}.`);
  printErr(problems.map(({ message }) => message));
}

async function runStopHook(runtime: CliRuntime): Promise<void> {
  const appHook = runtime.stopHook();
  try {
    printJson(await appHook.receive(await text(process.stdin), runtime.stop));
  } catch (error) {
    // Rethrow as a plain Error (exit code 1). On exit code 2, Codex would keep prompting the agent with the error.
    throw new Error(messageOf(error), { cause: error });
  }
}
