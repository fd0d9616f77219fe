import { Option, type Command } from 'commander';
import { createReadStream, existsSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import type { Services } from '../../services/create-services';
import type { RunRequest } from '../../services/gate';
import { decodePlainText } from '../../services/platform/files/text';
import { InputError } from '../../services/platform/input-error';
import { requireSupportedNode } from '../../services/platform/node-version';
import type { Access } from '../../shared/conversation';
import { messageOf } from '../../shared/errors';
import { ON_APPROVAL, type OnApproval } from '../../shared/prompts';
import { announcePrompts } from '../output/approval-text';
import { printErr } from '../output/terminal';
import type { CliRuntime } from '../runtime/cli-runtime';
import { readCodexCommand } from '../runtime/codex-command';
import { accessFlag, intUpTo, jsonFlag, nonEmpty, oneOf, type ReportFlags } from './common-flags';

const MAX_PROMPT_BYTES = 900_000;
/** At most two weeks, like every time limit of a run. */
const seconds = intUpTo(1_209_600);

export interface RunFlags extends ReportFlags {
  readonly objective?: string;
  readonly prompt?: string;
  readonly promptFile?: string;
  readonly model?: string;
  readonly effort?: string;
  readonly codexTimeoutSec?: number;
  readonly maxTokens?: number;
  readonly codexCommand?: string;
  readonly plannerCommand?: string;
  readonly profile?: string;
  readonly tasks?: string;
  readonly maxLoops?: number;
  readonly maxTimeSec?: number;
  readonly access?: Access;
  readonly force?: boolean;
  readonly planOnly?: boolean;
  readonly allowExistingFailures?: boolean;
  readonly requireProof?: boolean;
  /** True unless `--no-review` is given. */
  readonly review?: boolean;
  readonly onApproval?: OnApproval;
  readonly worktree?: boolean;
  readonly branch?: string;
  readonly pr?: boolean;
}

export function objectiveFlag(): Option {
  return new Option('--objective <text>', 'what is to be achieved').argParser(nonEmpty);
}

export function onApprovalFlag(): Option {
  const help = `when Codex asks a person: ${ON_APPROVAL.join(', ')} (stop)`;
  return new Option('--on-approval <what>', help).argParser(oneOf(ON_APPROVAL));
}

export function addBranchFlags(command: Command): Command {
  return command
    .option('--branch <name>', 'in a worktree; commit the files that pass to this new branch', nonEmpty)
    .option('--pr', 'in a worktree; push the branch, and open a draft pull request with gh');
}

export function addTurnFlags(command: Command): Command {
  return command
    .option('--prompt <text>', 'further instructions for the agent')
    .addOption(new Option('--prompt-file <file>', 'the same, from a file').conflicts('prompt'))
    .option('--model <name>', 'instead of the one in Codex’s configuration', nonEmpty)
    .option('--effort <level>', 'the model’s reasoning effort, such as low or high', nonEmpty)
    .option('--codex-timeout-sec <n>', 'limit on each turn of the agent', seconds)
    .option('--max-tokens <n>', 'limit on the tokens used', intUpTo(1e12))
    .option('--codex-command <command>', 'the Codex program, with any wrapper, such as "rtk codex"', nonEmpty)
    .option('--planner-command <command>', 'used only if --codex-command is not given', nonEmpty)
    .addOption(jsonFlag());
}

export function addEvidenceFlags(command: Command): Command {
  return command
    .option('--allow-existing-failures', 'let the tests and checks that are red at the start stay red')
    .option('--require-proof', 'pass only if a test or check fails before the change and passes after it');
}

export function addRunFlags(command: Command): Command {
  addEvidenceFlags(command)
    .option('--no-review', 'do not have a reviewer compare the diff with the objective')
    .option('--profile <file>', 'the checks: a path, or a name in .codex/wheelhouse/profiles', nonEmpty)
    .option('--tasks <file>', 'the tasks: a path, or a name in .codex/wheelhouse/templates', nonEmpty)
    .option('--force', 'go ahead although another run is open')
    .option('--max-loops <n>', 'limit on the rounds of verification (4 for a new run)', intUpTo(1000))
    .option('--max-time-sec <n>', 'limit on the whole run', seconds)
    .addOption(accessFlag('for a new run: as Codex is configured'));
  return addTurnFlags(command);
}

export function openForRun(runtime: CliRuntime, { codexCommand, plannerCommand }: RunFlags): Services {
  requireSupportedNode();
  const command = codexCommand ?? plannerCommand;
  if (plannerCommand !== undefined && plannerCommand !== command)
    printErr('One Codex both plans and works, so --planner-command is not used.');
  const services = runtime.open(readCodexCommand(command));
  announcePrompts(services);
  return services;
}

/** Includes only the flags that were given, so that `resume` changes nothing else. */
export async function runRequest(
  runtime: CliRuntime,
  flags: RunFlags,
): Promise<Partial<RunRequest> & Pick<RunRequest, 'folder'>> {
  const { taskName: name, objective, model, effort, access, force, planOnly } = flags;
  const limits = definedOnly({
    loops: flags.maxLoops,
    turnSeconds: flags.codexTimeoutSec,
    totalSeconds: flags.maxTimeSec,
    tokens: flags.maxTokens,
  });
  const prompt = flags.promptFile === undefined ? flags.prompt : await readPromptFile(flags.promptFile);
  const profilePath = flags.profile && (await runtime.gateFile('profile', flags.profile));
  const templatePath = flags.tasks && (await runtime.gateFile('template', flags.tasks));
  const options = { name, objective, model, effort, access, force, planOnly, limits, prompt };
  const { allowExistingFailures, requireProof, review } = flags;
  const evidence = { allowExistingFailures, requireProof, review };
  return { ...definedOnly({ ...options, ...evidence, profilePath, templatePath }), folder: runtime.folder };
}

function definedOnly<T extends object>(values: T): Partial<T> {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as Partial<T>;
}

async function readPromptFile(typed: string): Promise<string> {
  const path = existsSync(typed) ? typed : typed.replaceAll('\\', '/');
  const bytes = await buffer(createReadStream(path, { end: MAX_PROMPT_BYTES })).catch((error: unknown) => {
    throw new InputError(`The prompt file ${typed} cannot be read: ${messageOf(error)}`);
  });
  if (bytes.length > MAX_PROMPT_BYTES)
    throw new InputError(`The prompt file ${typed} is larger than 900 KB.`);
  const text = decodePlainText(bytes);
  if (/[\0\ufffd]/.test(text))
    throw new InputError(`The prompt file ${typed} is not UTF-8. Save it with that encoding.`);
  if (text.trim() === '') throw new InputError(`The prompt file ${typed} is empty.`);
  return text.replace(/\r\n?/g, '\n').trimEnd();
}
