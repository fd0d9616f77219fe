import { Option, type Command } from 'commander';
import { existsSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Services } from '../../services/create-services';
import { runChecks, standaloneSandbox } from '../../services/gate/checks';
import type { Check } from '../../services/gate/profile-types';
import { loadProfile } from '../../services/gate/profiles';
import type { CheckResult, Run, RunCheck } from '../../shared/gate';
import { isOpenRun } from '../../shared/run-standing';
import { EXIT } from '../output/exit-codes';
import { findRun } from '../lookup/run';
import { detailedFlag, jsonFlag, someText, taskNameFlag, type ReportFlags } from '../flags/common';
import { checkJson, gateJson } from '../output/json';
import { withProgress } from '../output/progress';
import { checkLine, checkLines, gateLines, headline, nextSteps } from '../output/run-text';
import { heldLines } from '../output/show-run';
import { oneLine, print, printJson, say } from '../output/terminal';
import type { Runtime } from '../runtime/runtime';

interface VerifyFlags extends ReportFlags {
  readonly profile?: string;
}

type Verified = Pick<Run, 'profile' | 'checks'>;

export function registerVerify(program: Command, runtime: Runtime): void {
  const profileFlag = new Option('--profile <file>', 'this profile alone, with no run and no Codex');
  program
    .command('verify')
    .description('run the checks of the open run, or else of a profile')
    .addOption(profileFlag.argParser(someText).conflicts('taskName'))
    .addOption(taskNameFlag())
    .addOption(detailedFlag('the logs of checks that pass'))
    .addOption(jsonFlag())
    .action((flags: VerifyFlags) => verify(runtime, flags));
}

async function verify(runtime: Runtime, flags: VerifyFlags): Promise<void> {
  const { profile, taskName } = flags;
  const mayHaveRun = profile === undefined && (taskName !== undefined || existsSync(runtime.data.database));
  const services = mayHaveRun ? runtime.open() : undefined;
  const run = services && (await findRun(services.runs, runtime.folder, taskName));
  if (services && run && isOpenRun(run)) return verifyRun(runtime, services, run, flags);

  const verified = await verifyProfile(
    runtime,
    run?.profile.path ?? (await runtime.gateFile('profile', profile)),
  );
  process.exitCode = allPass(verified) && !runtime.stop.aborted ? EXIT.done : EXIT.failed;
  if (flags.json) printJson({ ...resultJson(verified), gate: null });
  else print(resultLines(verified, flags));
}

async function verifyProfile(runtime: Runtime, path: string): Promise<Verified> {
  const { id, name, checks } = await loadProfile(path);
  const root = runtime.folder;
  const results = await runChecks({
    root,
    checks,
    // Logs go to a temporary folder, because the data folder may be read-only or absent where this runs.
    logFolder: await mkdtemp(join(tmpdir(), 'wheelhouse-verify-')),
    env: process.env,
    sandbox: async () => standaloneSandbox(await runtime.prepareCodex(), runtime.data.path),
    signal: runtime.stop,
    onStart: (check) => say(checkLine(standingOf(check))),
  });
  return { profile: { id, name, path }, checks: checks.map((check, at) => standingOf(check, results[at])) };
}

async function verifyRun(runtime: Runtime, services: Services, open: Run, flags: ReportFlags): Promise<void> {
  const run = await withProgress(open, services, () => services.runs.verify(open.id, runtime.stop));
  if (!allPass(run) || runtime.stop.aborted) process.exitCode = EXIT.failed;
  else if (run.breaches.length > 0) process.exitCode = EXIT.waitsForPerson;

  if (flags.json) return printJson({ ...resultJson(run), gate: gateJson(run) });
  const standing = ['', headline(run), ...gateLines(run, false)];
  print(resultLines(run, flags).concat(standing, await heldLines(run, services), nextSteps(run)));
}

function standingOf({ id, title, required }: Check, last?: CheckResult): RunCheck {
  return { id, title, required, status: last?.status ?? 'running', flaky: false, last };
}

function allPass({ checks }: Verified): boolean {
  return checks.every(({ required, status }) => !required || status === 'pass');
}

function resultJson(verified: Verified): object {
  const { id, name, path } = verified.profile;
  return { passed: allPass(verified), profile: { id, name, path }, checks: verified.checks.map(checkJson) };
}

function resultLines(verified: Verified, { detailed = false }: ReportFlags): string[] {
  const required = verified.checks.filter((check) => check.required);
  const passed = required.filter(({ status }) => status === 'pass');
  const verdict = allPass(verified) ? 'Passed' : 'Failed';
  return [
    oneLine(verified.profile.name),
    ...verified.checks.flatMap((check) => checkLines(check, detailed)),
    `${verdict}: ${passed.length} of ${required.length} required checks pass.`,
  ];
}
