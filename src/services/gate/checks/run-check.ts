import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { messageOf } from '../../../shared/errors';
import { count } from '../../../shared/format';
import type { CheckResult } from '../../../shared/check-results';
import type { Invocation } from '../../codex/protocol';
import { realPathOrSelf } from '../../platform/files/paths';
import type { ProcessWatchdog } from '../../platform/process/process-watchdog';
import { MissingProgramError } from '../../platform/process/start-failure';
import type { SecretMasker } from '../../platform/secret-masker';
import type { Check } from '../profiles/profile-types';
import { checkInvocation, requireWorkdir } from './check-invocation';
import { CheckLog, checkLogPath } from './check-log';
import { confineCheck, isSandboxed, NO_SANDBOX, type CheckSandbox, type CopySource } from './check-sandbox';
import type { TestCollector } from './collect/test-collector';
import { errorExcerpt } from './error-excerpt';
import { withMountRetry } from './mount-retry';
import { expectReport, type ParsedReport } from './reports/expect-report';
import { runProcess, type ProcessResult } from './run-process';
import { createTemporaryHome, type TemporaryHome } from './temporary-home';

export const COLLECTOR_PREFIX = 'tests-';

export interface RunChecksOptions {
  readonly root: string;
  /** A dependency that is not among them counts as met, so that one check can be run again alone. */
  readonly checks: readonly Check[];
  /** Receives one log for each check, named after its id. An existing log is replaced. */
  readonly logFolder: string;
  readonly env: NodeJS.ProcessEnv;
  /** Called at most once, and only for a check that may need the sandbox. */
  readonly sandbox?: () => Promise<CheckSandbox>;
  /** The checks belong to a run with an agent, so they get its rights unless they opt out. */
  readonly hasAgent?: boolean;
  /** If given, the tests of checks without a `report` are collected too, by way of files in this private folder. */
  readonly scratch?: string;
  /** Folders in the data folder that the sandbox must not hide. */
  readonly readable?: readonly string[];
  /** Set if `root` is a copy of a project. */
  readonly copyOf?: CopySource;
  /** More environments whose secrets are masked in the output. */
  readonly secretsIn?: readonly NodeJS.ProcessEnv[];
  /** Aborting ends the running checks. They and the remaining ones come back as `skipped`. */
  readonly signal?: AbortSignal;
  readonly onStart?: (check: Check) => void;
  /** Receives chunks as they arrive, not whole lines. It stops when the log is full. */
  readonly onOutput?: (check: Check, text: string) => void;
  readonly onResult?: (result: CheckResult, check: Check) => void;
}

export interface CheckContext extends RunChecksOptions {
  readonly secrets: SecretMasker;
  readonly watchdog: ProcessWatchdog;
}

interface Outcome extends ProcessResult {
  readonly parsed?: ParsedReport;
}

interface Prepared {
  readonly invocation: Invocation;
  readonly home?: TemporaryHome;
}

export async function runCheck(check: Check, context: CheckContext): Promise<CheckResult> {
  const startedAt = Date.now();
  const logPath = checkLogPath(context.logFolder, check.id);
  const log = new CheckLog(logPath, context.secrets, (text) => context.onOutput?.(check, text));
  const asFailure = (error: unknown): Outcome => ({ kind: 'failed', summary: messageOf(error) });
  const collector = await startCollecting(check, context).catch(() => undefined);
  const outcome = await withMountRetry(
    (onOutput) => execute(check, context, onOutput, collector),
    (text) => log.add(text),
  ).catch(asFailure);
  const { kind, exitCode, parsed } = outcome;
  if (kind !== 'exited') log.add(`\n[${outcome.summary}]\n`);
  log.close();
  const folders = { root: context.root, cwd: resolve(context.root, check.workdir) };
  const collected = await collector?.read(logPath, folders, context.secrets).catch(() => undefined);
  await collector?.dispose();

  const failed = (parsed ?? collected)?.failed ?? [];
  const status = kind === 'cancelled' ? 'skipped' : exitCode === 0 && !reportFlaw(parsed) ? 'pass' : 'fail';
  const report = (parsed ?? collected)?.report ?? (check.report && { problem: 'The check did not run.' });
  return {
    checkId: check.id,
    status,
    summary: summarize(outcome, log),
    ...(exitCode !== undefined && { exitCode }),
    startedAt,
    durationMs: Date.now() - startedAt,
    logPath,
    excerpt: status === 'fail' ? errorExcerpt(await readFile(logPath, 'utf8').catch(messageOf), failed) : '',
    ...(report && { report }),
  };
}

export async function skipCheck(check: Check, logFolder: string, summary: string): Promise<CheckResult> {
  const logPath = checkLogPath(logFolder, check.id);
  await writeFile(logPath, `[${summary}]\n`, { mode: 0o600 });
  const times = { startedAt: Date.now(), durationMs: 0 };
  return { checkId: check.id, status: 'skipped', summary, ...times, logPath, excerpt: '' };
}

async function startCollecting(check: Check, context: CheckContext): Promise<TestCollector | undefined> {
  const { root, env, scratch } = context;
  if (!scratch || check.report) return undefined;
  const sandbox = check.sandbox || context.hasAgent ? await context.sandbox?.() : undefined;
  // A listed profile cannot be given the collector's folder, and a runner fails if it cannot write its report.
  if (sandbox?.listed && isSandboxed(check, sandbox.agent)) return undefined;
  const { TestCollector } = await import('./collect/test-collector');
  await mkdir(scratch, { recursive: true, mode: 0o700 });
  const prefix = join(realPathOrSelf(scratch), COLLECTOR_PREFIX);
  return TestCollector.create(check, requireWorkdir(root, check), env, prefix);
}

async function execute(
  given: Check,
  context: CheckContext,
  onOutput: (text: string) => void,
  collector: TestCollector | undefined,
): Promise<Outcome> {
  const { root, env, signal, watchdog, secrets } = context;
  const check = collector?.check ?? given;
  const cwd = requireWorkdir(root, check);
  const plain = checkInvocation(check, cwd, env);
  const mayNeedSandbox = check.sandbox || (context.hasAgent && !check.unsandboxed);
  const { invocation, home }: Prepared = mayNeedSandbox
    ? await confined(plain, check, context, collector?.folder)
    : { invocation: plain };
  try {
    const readReport = check.report && (await expectReport(check.report, { root, cwd }, secrets));
    if (signal?.aborted) return { kind: 'cancelled', summary: 'cancelled' };
    const { timeoutSec } = check;
    const result = await runProcess({ ...invocation, timeoutSec, signal, watchdog, onOutput });
    return { ...result, parsed: await readReport?.() };
  } finally {
    await home?.dispose();
  }
}

async function confined(
  plain: Invocation,
  check: Check,
  context: CheckContext,
  results?: string,
): Promise<Prepared> {
  const { root, sandbox, copyOf, readable } = context;
  let home: TemporaryHome | undefined;
  try {
    if (!sandbox) throw new Error('Codex cannot be used here.');
    const opened = await sandbox();
    if (check.grants?.home) {
      const prefix = join(realPathOrSelf(opened.folders.dataFolder), 'scratch', COLLECTOR_PREFIX);
      home = await createTemporaryHome(check, plain.env, prefix);
    }
    const place = { root, copyOf, results, readable };
    return { invocation: await confineCheck(plain, home?.check ?? check, place, opened), home };
  } catch (error) {
    await home?.dispose();
    if (error instanceof MissingProgramError) throw error;
    throw new Error(`${NO_SANDBOX}: ${messageOf(error)}`, { cause: error });
  }
}

/** Why the report does not show a pass, whatever the exit code. */
function reportFlaw(parsed: ParsedReport | undefined): string | undefined {
  if (!parsed) return undefined;
  const { failed, report } = parsed;
  if (failed.length > 0) return `its report has ${count(failed.length, 'failed test')}`;
  return 'problem' in report ? report.problem.replace(/^The/, 'the').replace(/\.$/, '') : undefined;
}

function summarize({ summary, exitCode, parsed }: Outcome, log: CheckLog): string {
  const problem = exitCode === 0 && reportFlaw(parsed);
  const gap = log.failure && `and its log is incomplete (${log.failure})`;
  return [summary.replace(/\s*\n\s*/g, ' '), problem && `but ${problem}`, gap].filter(Boolean).join(', ');
}
