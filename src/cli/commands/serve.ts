import type { Command } from 'commander';
import { once } from 'node:events';
import { accessTo } from '../../services/codex/protocol/server-list';
import { InputError } from '../../services/platform/input-error';
import { EXIT } from '../output/exit-codes';
import { someText } from '../flags/common';
import { print, say } from '../output/terminal';
import type { Runtime } from '../runtime/runtime';
import { checkedEndpoint, serverChoice } from '../flags/server';
import { codexGroup } from './codex-group';

export function registerServe(program: Command, runtime: Runtime): void {
  codexGroup(program)
    .command('serve')
    .description('run an app-server on Wheelhouse’s Codex home until Ctrl-C, and print its endpoint')
    .option('--listen <url>', 'unix://PATH or ws://127.0.0.1:PORT (default: a private socket)', someText)
    .action(({ listen }: { listen?: string }) => serve(runtime, listen && checkedEndpoint(listen)));

  codexGroup(program)
    .command('token')
    .description('print the token of a server of ours on a port, for a client of your own')
    .argument('<url>', 'the endpoint that the server printed')
    .action((url: string) => {
      const { token } = accessTo(runtime.data.servers, checkedEndpoint(url));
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
      const exitCode = await hosting.tui(endpoint, args, runtime.stop);
      process.exitCode = exitCode === 0 || runtime.stop.aborted ? EXIT.done : EXIT.failed;
    });
}

async function serve(runtime: Runtime, address?: string): Promise<void> {
  if (address?.endsWith('://')) throw new InputError('--listen must be unix://PATH or ws://127.0.0.1:PORT.');
  const listener = await (await runtime.hosting()).serve(address);
  if (listener.token)
    say(`A client of your own needs the token that this prints: wheelhouse codex token ${listener.endpoint}`);
  say('Set wheelhouse.codex.endpoint to this, and turns will outlive the window:');
  print(listener.endpoint);
  const reason = runtime.stop.aborted || (await Promise.race([listener.ended, once(runtime.stop, 'abort')]));
  await listener.stop();
  if (typeof reason === 'string') throw new Error(reason);
}
