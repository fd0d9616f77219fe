import type { Command } from 'commander';
import { findProfiles } from '../../services/gate';
import { tryProposal } from '../../services/gate/init';
import { moveToBackup, profileFile, saveProfile } from '../../services/gate/profiles';
import { InputError } from '../../services/platform/input-error';
import {
  isKeptTrial,
  leftOutTests,
  trialAdvice,
  trialLine,
  type CheckTrial,
  type TriedProfile,
} from '../../shared/check-trials';
import { intUpTo, jsonFlag } from '../flags/common-flags';
import { askYesNo, canAsk } from '../output/ask';
import { EXIT } from '../output/exit-codes';
import { oneLine, print, printErr, printJson, quoteLines } from '../output/terminal';
import type { CliRuntime } from '../runtime/cli-runtime';

const EXCERPT_LINES = 12;
const EXAMPLE = '{"checks": [{"id": "test", "command": ["npm", "test"]}]}';

interface Flags {
  readonly force?: boolean;
  readonly timeoutSec?: number;
  readonly json?: boolean;
}

export function addInitCommand(program: Command, runtime: CliRuntime): void {
  program
    .command('init')
    .description('propose checks for this folder, try them in the sandbox, and save them as its profile')
    .option('--force', 'go ahead although there is a profile; default.json is kept as a backup')
    .option('--timeout-sec <n>', 'how long to try a check before calling it slow (60)', intUpTo(86_400))
    .addOption(jsonFlag())
    .action((flags: Flags) => init(runtime, flags));
}

/** The project's default profile. If it has none and a person is at the terminal, offers to create one. */
export async function profileForNewRun(runtime: CliRuntime): Promise<string> {
  if (!canAsk() || (await findProfiles(runtime.folder)).length > 0) return runtime.gateFile('profile');

  const file = profileFile(runtime.folder);
  printErr(oneLine(`${runtime.folder} has no profile yet.`));
  const tried = await tryChecks(runtime);
  printErr(resultLines(tried));
  if (tried.text === undefined) throw new InputError(writeByHand(file));
  const lack = leftOutTests(tried.trials).length > 0 ? ' with tests left out' : '';
  if (!(await askYesNo(`Save the profile as ${file}, and start the run${lack}?`, runtime.stop)))
    throw new InputError('A run needs a profile. Create one with "wheelhouse init", or give --profile.');
  await saveProfile(file, tried.text);
  return file;
}

async function init(runtime: CliRuntime, { force, timeoutSec, json }: Flags): Promise<void> {
  const [existing] = await findProfiles(runtime.folder);
  if (existing && !force)
    throw new InputError(`There is a profile already: ${existing}. Add --force to write a new default.json.`);

  const file = profileFile(runtime.folder);
  const tried = await tryChecks(runtime, timeoutSec);
  const { text, trials, noSandbox } = tried;
  const backup = force && text !== undefined ? await moveToBackup(file) : undefined;
  if (text !== undefined) await saveProfile(file, text);
  const lacksTests = leftOutTests(trials).length > 0;
  if (text === undefined || lacksTests) process.exitCode = EXIT.failed;

  if (json)
    return printJson({
      path: text === undefined ? null : file,
      backup: backup ?? null,
      no_sandbox: noSandbox ?? null,
      checks: trials.map(trialJson),
      advice: trialAdvice(tried),
    });
  const saved = `Saved ${file}${lacksTests ? ', with tests left out' : ''}.${backup ? ` The former one is now ${backup}.` : ''}`;
  print([...resultLines(tried), oneLine(text === undefined ? writeByHand(file) : saved)]);
}

function tryChecks(runtime: CliRuntime, timeoutSec?: number): Promise<TriedProfile> {
  const host = { env: process.env, dataFolder: runtime.data.path, launch: () => runtime.prepareCodex() };
  return tryProposal(runtime.folder, host, {
    timeoutSec,
    signal: runtime.stop,
    onStart: ({ id, command }) => printErr(oneLine(`Trying ${id} in the sandbox: ${command.join(' ')}`)),
  });
}

function resultLines(tried: TriedProfile): string[] {
  const lines = tried.trials.flatMap((trial) => [
    `  ${oneLine(trialLine(trial))}`,
    ...(['red', 'failed_in_copy'].includes(trial.status)
      ? quoteLines(trial.excerpt ?? '').slice(-EXCERPT_LINES)
      : []),
  ]);
  return [...lines, ...trialAdvice(tried).map(oneLine)];
}

function writeByHand(file: string): string {
  return `No profile was written. You can write ${file} yourself, such as: ${EXAMPLE}`;
}

function trialJson(trial: CheckTrial): object {
  const { id, command, workdir = '.', status, reason = null, durationMs = null, excerpt } = trial;
  const result = { status, included: isKeptTrial(trial), reason, duration_ms: durationMs };
  return { id, command, workdir, ...result, excerpt: excerpt || null };
}
