import type { Check } from '../profiles/profile-types';
import type { CheckSandbox } from './check-sandbox';
import { runChecks } from './run-checks';

const NO_OP_CHECK: Check = {
  id: 'sandbox',
  title: 'Sandbox',
  required: true,
  sandbox: true,
  timeoutSec: 60,
  workdir: '.',
  env: {},
  dependsOn: [],
  problemMatchers: [],
  command:
    process.platform === 'win32'
      ? [process.env.ComSpec ?? 'cmd.exe', '/d', '/c', 'exit 0']
      : ['/bin/sh', '-c', 'exit 0'],
};

/** Runs a command that does nothing, as a check would run. Resolves with the cause if that fails. */
export async function trySandbox(
  sandbox: CheckSandbox,
  root: string,
  logFolder: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  const options = { root, logFolder, env: sandbox.launch.env, signal, checks: [NO_OP_CHECK] };
  const [result] = await runChecks({ ...options, sandbox: () => Promise.resolve(sandbox) });
  signal.throwIfAborted();
  return result?.status === 'pass' ? undefined : result?.excerpt || result?.summary;
}
