import { mkdtemp, realpath } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isKeptTrial, type CheckTrial, type TriedProfile } from '../../../shared/check-trials';
import { messageOf } from '../../../shared/errors';
import { firstLine } from '../../../shared/format';
import { ONLY_LISTED_PROFILES, type LaunchSpec } from '../../codex/protocol';
import { removePath } from '../../platform/files/file-locks';
import { standaloneSandbox, trySandbox, type CheckSandbox } from '../checks';
import type { ProposedCheck } from '../profiles/propose/project-folder';
import { proposeChecks } from '../profiles/propose/propose-profile';
import { profileEntry, profileText } from '../profiles/propose/save-profile';
import { withUncoveredHooks } from '../profiles/propose/script-hooks';
import { obstacleBeforeRunning } from './obstacles';
import { TrialRunner, type TrialResult } from './trial-runner';

const DEFAULT_TIMEOUT_SEC = 60;

export interface TrialOptions {
  readonly signal: AbortSignal;
  /** How long a check may take before it is stopped and called slow. */
  readonly timeoutSec?: number;
  readonly onStart?: (check: Pick<CheckTrial, 'id' | 'command'>) => void;
}

interface TrialHost {
  readonly env: NodeJS.ProcessEnv;
  readonly dataFolder: string;
  readonly launch: () => Promise<LaunchSpec>;
}

/** Proposes checks and tries them in the sandbox, or runs none if there is no sandbox. Writes nothing in `given`. */
export async function tryProposal(
  given: string,
  host: TrialHost,
  options: TrialOptions,
): Promise<TriedProfile> {
  const folder = await realpath(given);
  const checks = await proposeChecks(folder);
  if (checks.length === 0) return { trials: [] };

  const temp = await realpath(await mkdtemp(join(tmpdir(), 'wheelhouse-init-')));
  const { env } = host;
  const trials: CheckTrial[] = [];
  const kept: ProposedCheck[] = [];
  let runner: TrialRunner | undefined;
  let noSandbox: string | undefined;
  try {
    const sandbox = await openSandbox(host, folder, temp, options.signal);
    const { timeoutSec = DEFAULT_TIMEOUT_SEC, signal } = options;
    if (typeof sandbox === 'string') noSandbox = firstLine(sandbox, 300);
    else runner = new TrialRunner({ folder, temp, env, sandbox, timeoutSec, signal });
    for (const proposed of checks) {
      const check = withUncoveredHooks(proposed, kept);
      const { sandbox: grants, ...result } = await tryCheck(check);
      const { id, command, workdir } = check;
      const granted = { ...check, sandbox: grants };
      const trial = { id, command, workdir, ...result };
      if (isKeptTrial(trial)) kept.push(granted);
      const needsGrant = !isKeptTrial(trial) && grants !== undefined;
      trials.push(needsGrant ? { ...trial, entry: JSON.stringify(profileEntry(granted)) } : trial);
    }
  } finally {
    await runner?.removeCopy();
    await removePath(temp);
  }
  return { trials, noSandbox, text: kept.length > 0 ? profileText(folder, kept) : undefined };

  async function tryCheck(check: ProposedCheck): Promise<TrialResult> {
    const reason = obstacleBeforeRunning(check, folder, env, runner !== undefined);
    if (reason) return { status: 'cannot_run', reason };
    if (!runner) return { status: 'not_tried' };
    options.onStart?.(check);
    return runner.run(check);
  }
}

/** Resolves with the cause if Codex is missing or its sandbox cannot start. */
async function openSandbox(
  host: TrialHost,
  folder: string,
  temp: string,
  signal: AbortSignal,
): Promise<CheckSandbox | string> {
  try {
    const sandbox = await standaloneSandbox(await host.launch(), host.dataFolder, folder);
    if (sandbox.listed)
      return `${ONLY_LISTED_PROFILES}, so a trial cannot be kept from writing to the project. Run "wheelhouse verify" to try the checks.`;
    return (await trySandbox(sandbox, temp, temp, signal)) ?? sandbox;
  } catch (error) {
    signal.throwIfAborted();
    return messageOf(error);
  }
}
