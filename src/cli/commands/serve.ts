import type { Command } from 'commander';
import { once } from 'node:events';
import { resolveServerTarget } from '../../services/codex/protocol';
import { InputError } from '../../services/platform/input-error';
import { nonEmpty } from '../flags/common-flags';
import { endpointArg, serverChoice } from '../flags/server-flags';
import { EXIT } from '../output/exit-codes';
import { print, printErr } from '../output/terminal';
import type { CliRuntime } from '../runtime/cli-runtime';
import { codexCommandGroup } from './codex-command-group';

export function addServeCommands(program: Command, runtime: CliRuntime): void {
  codexCommandGroup(program)
    .command('serve')
    .description('run an app-server on Wheelhouse’s Codex home until Ctrl-C, and print its endpoint')
    .option('--listen <url>', 'unix://PATH or ws://127.0.0.1:PORT (default: a private socket)', nonEmpty)
    .action(({ listen }: { listen?: string }) => serve(runtime, listen && endpointArg(listen)));

  codexCommandGroup(program)
    .command('token')
    .description('print the token of a server of ours on a port, for a client of your own')
    .argument('<url>', 'the endpoint that the server printed')
    .action((url: string) => {
      const { token } = resolveServerTarget(runtime.data.servers, endpointArg(url));
      if (!token) throw new Error(`No server of Wheelhouse that needs a token listens at ${url}.`);
      print(token);
    });

  program
    .command('tui')
    .description('open Codex’s terminal interface on a server that monitors can reach')
    .argument('[codex-args...]', 'passed on to Codex; put -- before them')
    .action(async (args: string[], _flags: unknown, command: Command) => {
      const endpoint = runtime.servers().endpointToJoin(serverChoice(command));
      const hosting = await runtime.hosting();
      const exitCode = await hosting.runTui(endpoint, args, runtime.stop);
      process.exitCode = exitCode === 0 || runtime.stop.aborted ? EXIT.done : EXIT.failed;
    });
}

async function serve(runtime: CliRuntime, address?: string): Promise<void> {
  if (address?.endsWith('://')) throw new InputError('--listen must be unix://PATH or ws://127.0.0.1:PORT.');
  const listener = await (await runtime.hosting()).serve(address);
  if (listener.token)
    printErr(
      `A client of your own needs the token that this prints: wheelhouse codex token ${listener.endpoint}`,
    );
  printErr('Set wheelhouse.codex.endpoint to this, and turns will outlive the window:');
  print(listener.endpoint);
  const reason = runtime.stop.aborted || (await Promise.race([listener.ended, once(runtime.stop, 'abort')]));
  await listener.stop();
  if (typeof reason === 'string') throw new Error(reason);
}
