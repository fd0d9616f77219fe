import { readFile, writeFile } from 'node:fs/promises';
import { messageOf } from '../../../shared/errors';
import { count } from '../../../shared/format';
import type { CheckResult } from '../../../shared/gate';
import type { Watchdog } from '../../platform/process/watchdog';
import type { Invocation } from '../../codex/protocol/sandbox-command';
import type { Secrets } from '../../platform/secrets';
import type { Check } from '../profile-types';
import { CheckLog, logPathOf } from './check-log';
import { excerptOf } from './excerpt';
import { invocationOf, workdirOf } from './invocation';
import { expectReport, type ReportReading } from './reports/report';
import { runProcess, type Ending } from './run-process';
import { confine, type Sandbox } from './sandbox';

export const NOT_CONFINED = 'not run, because it needs Codex’s sandbox';

export interface CheckSurroundings {
  readonly root: string;
  readonly logFolder: string;
  readonly env: NodeJS.ProcessEnv;
  readonly sandbox?: () => Promise<Sandbox>;
  readonly agentWorks?: boolean;
  readonly secrets: Secrets;
  readonly signal?: AbortSignal;
  readonly onOutput?: (check: Check, text: string) => void;
  readonly watchdog: Watchdog;
}

interface Outcome extends Ending {
  readonly reading?: ReportReading;
}

export async function runCheck(check: Check, surroundings: CheckSurroundings): Promise<CheckResult> {
  const startedAt = Date.now();
  const logPath = logPathOf(surroundings.logFolder, check.id);
  const log = new CheckLog(logPath, surroundings.secrets, (text) => surroundings.onOutput?.(check, text));
  const outcome = await execute(check, surroundings, log).catch((error: unknown): Outcome => ({
    kind: 'failed',
    summary: messageOf(error),
  }));
  const { kind, exitCode, reading } = outcome;
  if (kind !== 'exited') log.add(`\n[${outcome.summary}]\n`);
  log.close();

  const failed = reading?.failed ?? [];
  const status = kind === 'cancelled' ? 'skipped' : exitCode === 0 && !faultOf(reading) ? 'pass' : 'fail';
  const report = reading?.report ?? (check.report && { problem: 'The check did not run.' });
  return {
    checkId: check.id,
    status,
    summary: summaryOf(outcome, log),
    ...(exitCode !== undefined && { exitCode }),
    startedAt,
    durationMs: Date.now() - startedAt,
    logPath,
    excerpt: status === 'fail' ? excerptOf(await readFile(logPath, 'utf8').catch(messageOf), failed) : '',
    ...(report && { report }),
  };
}

export async function skipCheck(check: Check, logFolder: string, summary: string): Promise<CheckResult> {
  const logPath = logPathOf(logFolder, check.id);
  await writeFile(logPath, `[${summary}]\n`, { mode: 0o600 });
  const times = { startedAt: Date.now(), durationMs: 0 };
  return { checkId: check.id, status: 'skipped', summary, ...times, logPath, excerpt: '' };
}

async function execute(check: Check, surroundings: CheckSurroundings, log: CheckLog): Promise<Outcome> {
  const { root, env, signal, watchdog, secrets } = surroundings;
  const cwd = workdirOf(root, check);
  const plain = invocationOf(check, cwd, env);
  const mayBeConfined = check.sandbox || (surroundings.agentWorks && !check.unsandboxed);
  const invocation = mayBeConfined ? await confined(plain, check, surroundings) : plain;
  const readReport = check.report && (await expectReport(check.report, { root, cwd }, secrets));
  if (signal?.aborted) return { kind: 'cancelled', summary: 'cancelled' };
  const { timeoutSec } = check;
  const onOutput = (text: string): void => log.add(text);
  const ending = await runProcess({ ...invocation, timeoutSec, signal, watchdog, onOutput });
  return { ...ending, reading: await readReport?.() };
}

async function confined(
  plain: Invocation,
  check: Check,
  { root, sandbox }: CheckSurroundings,
): Promise<Invocation> {
  try {
    if (!sandbox) throw new Error('Codex cannot be used here.');
    return await confine(plain, check, root, await sandbox());
  } catch (error) {
    throw new Error(`${NOT_CONFINED}: ${messageOf(error)}`, { cause: error });
  }
}

/** Why the report does not show a pass, whatever the exit code. */
function faultOf(reading: ReportReading | undefined): string | undefined {
  if (!reading) return undefined;
  const { failed, report } = reading;
  if (failed.length > 0) return `its report has ${count(failed.length, 'failed test')}`;
  return 'problem' in report ? report.problem.replace(/^The/, 'the').replace(/\.$/, '') : undefined;
}

function summaryOf({ summary, exitCode, reading }: Outcome, log: CheckLog): string {
  const fault = exitCode === 0 && faultOf(reading);
  return [
    summary.replace(/\s*\n\s*/g, ' '),
    fault && `but ${fault}`,
    log.failure && `and its log is incomplete (${log.failure})`,
  ]
    .filter(Boolean)
    .join(', ');
}
