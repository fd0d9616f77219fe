// The flags that define a monitor: a subcommand for each source, and the flags that say where its events go.
import { Option, type Command } from 'commander';
import { resolve } from 'node:path';
import { InputError } from '../../services/platform/input-error';
import type { Access } from '../../shared/conversation';
import { firstLine } from '../../shared/format';
import { defaultInstruction, describeSource } from '../../shared/monitor-text';
import type { MonitorConfig, SourceConfig, TargetConfig } from '../../shared/monitors';
import type { CliRuntime } from '../runtime/cli-runtime';
import { accessFlag, intUpTo, nonEmpty, oneOf } from './common-flags';
import { serverChoice } from './server-flags';

const MODES = ['auto', 'start', 'steer'] as const;
const FORMATS = ['lines', 'jsonl'] as const;
const MAX_NAME_CHARS = 80;
const FILTER_HELP = 'only lines that this regular expression matches, in any letter case';
const ENCODING_HELP = 'the encoding of its text, such as utf-16le or windows-1252 (default: utf-8)';
/** With any of these flags, each event starts its own job instead of going to a thread. */
const WORK_FLAGS = ['newConversation', 'profile', 'worktree'] as const;
const WORK_ONLY = ['access', 'model', 'effort', 'maxConcurrent', 'dailyTokens'];

export interface AgmsgFlags {
  readonly team: string;
  readonly name: string;
  readonly agmsgDb?: string;
  readonly markRead?: boolean;
  readonly replies?: boolean;
}

interface TextFlags {
  readonly filter?: string;
  readonly encoding?: string;
}

interface DeliveryFlags {
  readonly thread?: string;
  readonly cwd?: string;
  readonly mode?: MonitorConfig['mode'];
  readonly instruction?: string;
  readonly variable?: readonly string[];
  readonly newConversation?: boolean;
  readonly profile?: string;
  readonly worktree?: boolean;
  readonly access?: Access;
  readonly model?: string;
  readonly effort?: string;
  readonly maxConcurrent?: number;
  readonly dailyTokens?: number;
}

export interface SourceFlags {
  readonly name: string;
  readonly description: string;
  declare(command: Command): Command;
  read(command: Command): SourceConfig;
}

export function addMemberFlags(command: Command): Command {
  return command
    .requiredOption('--team <team>', 'the agmsg team', nonEmpty)
    .requiredOption('--name <name>', 'the member whose mail it is', nonEmpty);
}

export const AGMSG: SourceFlags = {
  name: 'agmsg',
  description: 'a team member’s unread agmsg mail',
  declare: (command) =>
    addMemberFlags(command)
      .option('--agmsg-db <file>', 'the store, if it is not agmsg’s own', nonEmpty)
      .option('--mark-read', 'mark delivered mail as read in agmsg')
      .option('--replies', 'give new conversations a tool that replies through agmsg'),
  read(command) {
    const { team, name, agmsgDb, markRead, replies } = command.opts<AgmsgFlags>();
    return { kind: 'agmsg', team, name, database: agmsgDb && absolutePath(agmsgDb), markRead, replies };
  },
};

export const SOURCE_FLAGS: readonly SourceFlags[] = [
  AGMSG,
  {
    name: 'file',
    description: 'the lines that are appended to a file',
    declare: (command) =>
      command
        .requiredOption(
          '--path <file>',
          'the file, which need not exist yet; a * in its name stands for a date or a number',
          nonEmpty,
        )
        .option('--format <format>', 'lines (default) or jsonl', oneOf(FORMATS))
        .option('--filter <pattern>', FILTER_HELP, nonEmpty)
        .option('--encoding <name>', ENCODING_HELP, nonEmpty),
    read(command) {
      const flags = command.opts<TextFlags & { path: string; format?: (typeof FORMATS)[number] }>();
      return {
        kind: 'file',
        path: absolutePath(flags.path),
        format: flags.format ?? 'lines',
        filter: flags.filter,
        encoding: flags.encoding,
      };
    },
  },
  {
    name: 'command',
    description: 'the lines that a long-running command prints',
    declare: (command) =>
      command
        .usage('[options] -- <program> [arguments...]')
        .argument('<program...>', 'the program and its arguments, after --')
        .option('--filter <pattern>', FILTER_HELP, nonEmpty)
        .option('--encoding <name>', ENCODING_HELP, nonEmpty),
    read: (command) => ({
      kind: 'command',
      command: command.args,
      filter: command.opts<TextFlags>().filter,
      encoding: command.opts<TextFlags>().encoding,
    }),
  },
  {
    name: 'webhook',
    description: 'what programs on this machine post to a port',
    declare: (command) =>
      command
        .requiredOption('--port <n>', 'the port on 127.0.0.1', intUpTo(65_535))
        .option('--encoding <name>', ENCODING_HELP, nonEmpty),
    read(command) {
      const { port, encoding } = command.opts<TextFlags & { port: number }>();
      return { kind: 'webhook', port, encoding };
    },
  },
];

export function addMonitorFlags(command: Command, source: SourceFlags): Command {
  const thread = new Option('--thread <id>', 'the thread (default: the folder’s)');
  return source
    .declare(command)
    .addOption(thread.argParser(nonEmpty).conflicts([...WORK_FLAGS]))
    .option('--cwd <folder>', 'the monitor’s folder (default: the project)', nonEmpty)
    .option('--mode <mode>', 'auto (default), start or steer', oneOf(MODES))
    .option('--instruction <text>', 'what Codex is to do with an event')
    .option(
      '--variable <name>',
      'a secret environment variable to pass to the agent; may be repeated',
      (name, names: string[] = []) => [...names, name],
    )
    .optionsGroup('Instead of a thread, new work for each event:')
    .option('--new-conversation', 'start a conversation')
    .option('--profile <file>', 'start a gated run with these checks', nonEmpty)
    .option('--worktree', 'work in a new worktree')
    .addOption(accessFlag('default: as Codex is configured, but never full'))
    .option('--model <name>', 'instead of the one in Codex’s configuration', nonEmpty)
    .option('--effort <level>', 'the model’s reasoning effort', nonEmpty)
    .option('--max-concurrent <n>', 'how many may run at once (default: 1)', intUpTo(20))
    .option('--daily-tokens <n>', 'start no more once a day’s work has used this many', intUpTo(1e12));
}

export async function readMonitor(
  runtime: CliRuntime,
  command: Command,
  flags: SourceFlags,
): Promise<MonitorConfig> {
  const { cwd, mode = 'auto', instruction, variable: variables } = command.opts<DeliveryFlags>();
  const source = flags.read(command);
  const folder = cwd ? resolve(cwd) : runtime.folder;
  const target = await readTarget(runtime, command, folder);
  if (target.kind === 'work' && !instruction?.trim())
    throw new InputError('New work needs --instruction, which says what the work is.');
  const name = firstLine(describeSource(source), MAX_NAME_CHARS);
  return {
    name,
    folder,
    source,
    target,
    mode,
    variables,
    instruction: instruction ?? defaultInstruction(source),
  };
}

async function readTarget(runtime: CliRuntime, command: Command, folder: string): Promise<TargetConfig> {
  const flags = command.opts<DeliveryFlags>();
  const server = serverChoice(command);
  if (!WORK_FLAGS.some((flag) => flags[flag])) {
    const stray = command.options.find(
      (each) => WORK_ONLY.includes(each.attributeName()) && each.attributeName() in flags,
    );
    if (stray) throw new InputError(`${stray.long} is for new work. Add --new-conversation or --profile.`);
    return { kind: 'thread', server, threadId: flags.thread?.trim() };
  }
  if (server !== 'auto' && server !== 'managed')
    throw new InputError('New work runs on Wheelhouse’s own Codex. Leave out --endpoint and --target.');
  const { access = 'default', model, effort, worktree, maxConcurrent = 1, dailyTokens } = flags;
  const profile = flags.profile && (await runtime.gateFile('profile', flags.profile, folder));
  return { kind: 'work', work: { access, model, effort, profile, worktree }, maxConcurrent, dailyTokens };
}

/** Resolves against the current folder. A leading `~` that the shell did not expand is left for the source. */
export function absolutePath(typed: string): string {
  return /^~[\\/]/.test(typed) ? typed : resolve(typed);
}
