import { Option, type Command } from 'commander';
import { existsSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Services } from '../../services/create-services';
import type { Check } from '../../services/gate';
import { runChecks, standaloneSandbox } from '../../services/gate/checks';
import { loadProfile } from '../../services/gate/profiles';
import type { CheckResult } from '../../shared/check-results';
import { isCheckMet, type Run, type RunCheck } from '../../shared/runs';
import { isOpenRun } from '../../shared/status-label';
import { detailedFlag, jsonFlag, nonEmpty, taskNameFlag, type ReportFlags } from '../flags/common-flags';
import { findRun } from '../lookup/find-run';
import { EXIT } from '../output/exit-codes';
import { checkJson, gateJson } from '../output/json';
import { withRunProgress } from '../output/run-progress';
import { checkLine, checkLines, gateLines, runHeadline, verdictSections } from '../output/run-text';
import { closingLines } from '../output/show-run';
import { oneLine, print, printErr, printJson } from '../output/terminal';
import type { CliRuntime } from '../runtime/cli-runtime';

interface Flags extends ReportFlags {
  readonly profile?: string;
}

type VerifyResult = Pick<Run, 'profile' | 'checks'>;

export function addVerifyCommand(program: Command, runtime: CliRuntime): void {
  const profileFlag = new Option('--profile <file>', 'this profile alone, with no run and no Codex');
  program
    .command('verify')
    .description('run the checks of the open run, or else of a profile')
    .addOption(profileFlag.argParser(nonEmpty).conflicts('taskName'))
    .addOption(taskNameFlag())
    .addOption(detailedFlag('the logs of checks that pass'))
    .addOption(jsonFlag())
    .action((flags: Flags) => verify(runtime, flags));
}

async function verify(runtime: CliRuntime, flags: Flags): Promise<void> {
  const { profile, taskName } = flags;
  const current = profile === undefined && taskName === undefined ? runtime.currentRun() : undefined;
  const name = current && isOpenRun(current) ? current.id : taskName;
  const services = name === undefined ? undefined : runtime.open();
  const named = services && (await findRun(services, runtime.folder, name));
  if (services && named && isOpenRun(named)) return verifyRun(runtime, services, named, flags);
  const run = named ?? (current && existsSync(current.profile.path) ? current : undefined);

  const path = run?.profile.path ?? (await runtime.gateFile('profile', profile));
  const verified = await verifyProfile(runtime, path, run?.folder ?? runtime.folder);
  process.exitCode = allPass(verified) && !runtime.stop.aborted ? EXIT.done : EXIT.failed;
  if (flags.json) printJson({ ...resultJson(verified), gate: null });
  else print(resultLines(verified, flags));
}

async function verifyProfile(runtime: CliRuntime, path: string, root: string): Promise<VerifyResult> {
  const { id, name, checks } = await loadProfile(path);
  const results = await runChecks({
    root,
    checks,
    // Logs go to a temporary folder, because the data folder may be read-only or absent where this runs.
    logFolder: await mkdtemp(join(tmpdir(), 'wheelhouse-verify-')),
    env: process.env,
    sandbox: async () => standaloneSandbox(await runtime.prepareCodex(), runtime.data.path, root),
    signal: runtime.stop,
    onStart: (check) => printErr(checkLine(toRunCheck(check))),
  });
  return { profile: { id, name, path }, checks: checks.map((check, at) => toRunCheck(check, results[at])) };
}

async function verifyRun(runtime: CliRuntime, services: Services, open: Run, flags: Flags): Promise<void> {
  const run = await withRunProgress(open, services, () => services.runs.verify(open.id, runtime.stop));
  if (!allPass(run) || runtime.stop.aborted) process.exitCode = EXIT.failed;
  else if (run.breaches.length > 0) process.exitCode = EXIT.waitsForPerson;

  if (flags.json) return printJson({ ...resultJson(run), gate: gateJson(run) });
  const gateSummary = [
    '',
    runHeadline(run),
    ...gateLines(run, false),
    ...verdictSections(run, flags.detailed ?? false),
  ];
  print(resultLines(run, flags).concat(gateSummary, await closingLines(run, services)));
}

function toRunCheck({ id, title, required }: Check, last?: CheckResult): RunCheck {
  return { id, title, required, status: last?.status ?? 'running', flaky: false, last };
}

function allPass({ checks }: VerifyResult): boolean {
  return checks.every((check) => !check.required || isCheckMet(check));
}

function resultJson(verified: VerifyResult): object {
  const { id, name, path } = verified.profile;
  return { passed: allPass(verified), profile: { id, name, path }, checks: verified.checks.map(checkJson) };
}

function resultLines(verified: VerifyResult, { detailed = false }: ReportFlags): string[] {
  const required = verified.checks.filter((check) => check.required);
  const passed = required.filter(({ status }) => status === 'pass');
  const verdict = allPass(verified) ? 'Passed' : 'Failed';
  return [
    oneLine(verified.profile.name),
    ...verified.checks.flatMap((check) => checkLines(check, detailed)),
    `${verdict}: ${passed.length} of ${required.length} required checks pass.`,
  ];
}
