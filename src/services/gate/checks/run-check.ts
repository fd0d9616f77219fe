import { readFile, writeFile } from 'node:fs/promises';
import { messageOf } from '../../../shared/errors';
import { count } from '../../../shared/format';
import type { CheckResult } from '../../../shared/gate';
import type { Watchdog } from '../../children/watchdog';
import type { Launch } from '../../codex/launch';
import { inSandbox, type Invocation } from '../../codex/sandbox-command';
import type { Check } from '../profile-types';
import { CheckLog, logPathOf } from './check-log';
import { excerptOf } from './excerpt';
import { invocationOf, workdirOf } from './invocation';
import { expectReport, type ReportReading } from './reports/report';
import { runProcess, type Ending } from './run-process';

export interface CheckSurroundings {
  readonly root: string;
  readonly logFolder: string;
  readonly env: NodeJS.ProcessEnv;
  readonly sandbox?: () => Promise<Launch>;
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
  const log = new CheckLog(logPath, (text) => surroundings.onOutput?.(check, text));
  const outcome = await execute(check, surroundings, log).catch((error: unknown): Outcome => ({
    kind: 'failed',
    summary: messageOf(error),
  }));
  const { kind, exitCode, reading } = outcome;
  if (kind !== 'exited') log.add(`\n[${outcome.summary}]\n`);
  log.close();

  const failed = reading?.failed ?? [];
  const status = kind === 'cancelled' ? 'skipped' : exitCode === 0 && failed.length === 0 ? 'pass' : 'fail';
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
  const { root, env, sandbox, signal, watchdog } = surroundings;
  const cwd = workdirOf(root, check);
  const plain = invocationOf(check, cwd, env);
  const invocation = check.sandbox ? await sandboxed(plain, sandbox) : plain;
  const readReport = check.report && (await expectReport(check.report, { root, cwd }));
  if (signal?.aborted) return { kind: 'cancelled', summary: 'cancelled' };
  const { timeoutSec } = check;
  const onOutput = (text: string): void => log.add(text);
  const ending = await runProcess({ ...invocation, cwd, timeoutSec, signal, watchdog, onOutput });
  return { ...ending, reading: await readReport?.() };
}

async function sandboxed(
  invocation: Invocation,
  getCodex: CheckSurroundings['sandbox'],
): Promise<Invocation> {
  try {
    if (!getCodex) throw new Error('Codex cannot be used here.');
    return inSandbox(await getCodex(), invocation);
  } catch (error) {
    throw new Error(`not run, because it needs Codex’s sandbox: ${messageOf(error)}`, { cause: error });
  }
}

function summaryOf({ summary, exitCode, reading }: Outcome, log: CheckLog): string {
  const failed = reading?.failed.length ?? 0;
  return [
    summary.replace(/\s*\n\s*/g, ' '),
    exitCode === 0 && failed > 0 && `but its report has ${count(failed, 'failed test')}`,
    log.failure && `and its log is incomplete (${log.failure})`,
  ]
    .filter(Boolean)
    .join(', ');
}
