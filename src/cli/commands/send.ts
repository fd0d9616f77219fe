import { Option, type Command } from 'commander';
import { resolve } from 'node:path';
import type { Sent } from '../../services/external-servers/send';
import { EXIT } from '../output/exit-codes';
import { oneOf, someText } from '../flags/common';
import { oneLine, say } from '../output/terminal';
import type { Runtime } from '../runtime/runtime';
import { blameSandbox } from '../output/sandbox-note';
import { serverChoice } from '../flags/server';

const MODES = ['auto', 'start', 'steer'] as const;

interface Flags {
  readonly text: string;
  readonly thread?: string;
  readonly cwd?: string;
  readonly mode?: (typeof MODES)[number];
  readonly turn?: string;
  readonly wait?: boolean;
}

export function registerSend(program: Command, runtime: Runtime): void {
  withMessageFlags(program.command('send'))
    .description('send a message to a thread, ours or another server’s')
    .addOption(new Option('--mode <mode>', 'auto (default), start or steer').argParser(oneOf(MODES)))
    .action((flags: Flags, command: Command) => send(runtime, command, flags));

  withMessageFlags(program.command('steer'))
    .description('add a message to a thread’s running turn')
    .action((flags: Flags, command: Command) => send(runtime, command, { ...flags, mode: 'steer' }));
}

function withMessageFlags(command: Command): Command {
  return command
    .requiredOption('--text <text>', 'the message', someText)
    .option('--thread <id>', 'the thread (default: the agent’s own, or else the folder’s)', someText)
    .option('--cwd <folder>', 'the folder whose thread is meant (default: the project)', someText)
    .option('--turn <id>', 'the turn that must be running for it to be steered', someText)
    .option('--wait', 'return when the turn has ended, not when the message is accepted');
}

async function send(runtime: Runtime, command: Command, flags: Flags): Promise<void> {
  const { text, thread, cwd, mode = 'auto', turn, wait = false } = flags;
  // Only a warning, since scripts written for codex-monitor may pass --turn with any mode.
  if (turn && mode !== 'steer') say('--turn is ignored: it counts only with --mode steer.');
  const wanted = {
    server: serverChoice(command),
    threadId: thread?.trim() ?? (cwd ? undefined : process.env.CODEX_THREAD_ID),
    folder: cwd ? resolve(cwd) : runtime.folder,
  };
  const servers = runtime.servers();
  try {
    report(await servers.send(wanted, { text, mode, turnId: turn, wait, signal: runtime.stop, tell: say }));
  } catch (error) {
    // As in codex-monitor, Ctrl-C only stops the wait, and is not an error.
    if (runtime.stop.aborted) return;
    blameSandbox(error);
  }
}

function report({ status, error = '' }: Sent): void {
  if (status === 'failed') throw new Error(`The turn failed. ${oneLine(error)}`);
  if (status === 'interrupted') throw new Error('The turn was interrupted.');
  if (status !== 'asks') return;
  say('Codex asks for an answer that only a person can give. Open the conversation in the editor to go on.');
  process.exitCode = EXIT.waitsForPerson;
}
