import type { Check } from '../profiles/profile-types';
import { NO_SANDBOX, type CheckSandbox } from './check-sandbox';
import { runChecks } from './run-checks';

const NO_OP =
  process.platform === 'win32'
    ? [process.env.ComSpec ?? 'cmd.exe', '/d', '/c', 'exit 0']
    : ['/bin/sh', '-c', 'exit 0'];

/** A quick command of our own, as a check in the sandbox. */
export function plainCheck(id: string, command: readonly string[]): Check {
  const defaults = { required: true, sandbox: true, timeoutSec: 60, workdir: '.', env: {} };
  return { ...defaults, id, title: id, command, dependsOn: [], problemMatchers: [] };
}

/** Runs a command that does nothing, as a check would run. Resolves with the cause if that fails. */
export async function trySandbox(
  sandbox: CheckSandbox,
  root: string,
  logFolder: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  const options = {
    root,
    logFolder,
    env: sandbox.launch.env,
    signal,
    checks: [plainCheck('sandbox', NO_OP)],
  };
  const [result] = await runChecks({ ...options, sandbox: () => Promise.resolve(sandbox) });
  signal.throwIfAborted();
  if (!result || result.status === 'pass') return undefined;
  const { summary, excerpt } = result;
  return summary.startsWith(NO_SANDBOX) ? summary.slice(`${NO_SANDBOX}: `.length) : excerpt || summary;
}
