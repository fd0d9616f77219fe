import { mkdir } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { CheckResult } from '../../../shared/gate';
import { ProcessWatchdog } from '../../platform/process/process-watchdog';
import { readEnvFiles, SecretMasker } from '../../platform/secret-masker';
import type { Check } from '../profiles/profile-types';
import type { CheckSandbox } from './check-sandbox';
import { runCheck, skipCheck, type CheckContext } from './run-check';
import { runInOrder } from './run-in-order';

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
  /** More environments whose secrets are masked in the output. */
  readonly secretsIn?: readonly NodeJS.ProcessEnv[];
  /** Aborting ends the running checks. They and the remaining ones come back as `skipped`. */
  readonly signal?: AbortSignal;
  readonly onStart?: (check: Check) => void;
  /** Receives chunks as they arrive, not whole lines. It stops when the log is full. */
  readonly onOutput?: (check: Check, text: string) => void;
  readonly onResult?: (result: CheckResult, check: Check) => void;
}

/** One result for each check, in their order. A check that cannot be started fails, with the reason. */
export async function runChecks(options: RunChecksOptions): Promise<CheckResult[]> {
  const { checks, logFolder, sandbox, signal, onStart, onResult } = options;
  await mkdir(logFolder, { recursive: true, mode: 0o700 });
  const watchdog = new ProcessWatchdog();
  let prepared: Promise<CheckSandbox> | undefined;
  // Mask the values in these folders' `.env` files too, since many projects load them in their tests.
  const folders = new Set([options.root, ...checks.map(({ workdir }) => resolve(options.root, workdir))]);
  const context: CheckContext = {
    ...options,
    watchdog,
    sandbox: sandbox && (() => (prepared ??= sandbox())),
    secrets: new SecretMasker(
      options.env,
      ...[...folders].flatMap(readEnvFiles),
      ...checks.map(({ env }) => env),
      ...(options.secretsIn ?? []),
    ),
  };

  const runOrSkip = async (check: Check, before: readonly CheckResult[]): Promise<CheckResult> => {
    if (signal?.aborted) return skipCheck(check, logFolder, 'cancelled');
    const unmet = before.find(({ status }) => status !== 'pass');
    if (unmet) return skipCheck(check, logFolder, `needs "${unmet.checkId}", which did not pass`);
    onStart?.(check);
    return runCheck(check, context);
  };
  try {
    return await runInOrder<Check, CheckResult>(checks, async (check, before) => {
      const result = await runOrSkip(check, before);
      onResult?.(result, check);
      return result;
    });
  } finally {
    watchdog.dispose();
  }
}
