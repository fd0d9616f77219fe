import { RefusedError, type Connection } from '../rpc/connection';
import type { FolderConfig } from './folder-config';

const PROBE_TIMEOUT_MS = 30_000;

export type SandboxStatus =
  | { readonly state: 'working' }
  | { readonly state: 'broken'; readonly cause: string }
  // The rest occur only on Windows.
  | { readonly state: 'notConfigured' | 'updateRequired' | 'settingUp' }
  | { readonly state: 'setupFailed'; readonly cause: string };

/** `elevated` isolates better, and needs an administrator once. */
export type WindowsSandboxMode = 'elevated' | 'unelevated';

const probes = new WeakMap<Connection, Promise<SandboxStatus>>();

/** Cached per connection, because Codex detects its sandbox only at start-up. */
export function checkSandbox(connection: Connection): Promise<SandboxStatus> {
  const probe = probes.get(connection) ?? probeSandbox(connection, process.platform);
  probes.set(connection, probe);
  return probe;
}

/**
 * Under a deny rule, Codex runs nothing outside its sandbox, even with approval, and loads no thread without a sandbox.
 * So we must omit deny rules if the system cannot enforce them. For any other sandbox failure we keep them.
 */
export async function canDenyReading(connection: Connection, config: FolderConfig): Promise<boolean> {
  const sandbox = await checkSandbox(connection);
  if (process.platform === 'win32')
    return sandbox.state === 'working' && config.windowsSandbox !== 'unelevated';
  return !(sandbox.state === 'broken' && /bwrap|bubblewrap|sandbox-exec|sandbox_apply/i.test(sandbox.cause));
}

/** Runs a command that does nothing in the sandbox. On Windows, Codex keeps track of the set-up itself. */
export async function probeSandbox(
  connection: Connection,
  platform: NodeJS.Platform,
  retries = 2,
): Promise<SandboxStatus> {
  try {
    if (platform === 'win32') {
      const { status } = await connection.request('windowsSandbox/readiness', {});
      return { state: status === 'ready' ? 'working' : status };
    }
    const { exitCode, stderr } = await connection.request('command/exec', {
      command: ['/bin/sh', '-c', 'exit 0'],
      sandboxPolicy: { type: 'readOnly', networkAccess: false },
      timeoutMs: PROBE_TIMEOUT_MS,
    });
    if (exitCode === 0) return { state: 'working' };
    return { state: 'broken', cause: stderr.trim() || `A test command exited with code ${exitCode}.` };
  } catch (error) {
    if (!(error instanceof RefusedError)) throw error;
    // A concurrent sign-in causes this error, which says nothing about the sandbox.
    if (retries > 0 && error.message.includes('permission was revoked'))
      return probeSandbox(connection, platform, retries - 1);
    return { state: 'broken', cause: error.message };
  }
}

/** Resolves when the set-up is over, which includes the user's answer to the administrator prompt. */
export async function setUpWindowsSandbox(
  connection: Connection,
  mode: WindowsSandboxMode,
): Promise<SandboxStatus> {
  const outcome = Promise.withResolvers<SandboxStatus>();
  const fail = (cause: string): void => outcome.resolve({ state: 'setupFailed', cause });
  const listening = connection.onNotification(({ method, params }) => {
    if (method !== 'windowsSandbox/setupCompleted') return;
    if (params.success) outcome.resolve({ state: 'working' });
    else fail(params.error ?? 'Codex gave no reason.');
  });
  void connection.closed.then(() => fail('Codex stopped before the set-up was finished.'));
  connection.request('windowsSandbox/setupStart', { mode }).then(
    ({ started }) => started || fail('Codex did not start the set-up.'),
    (error: Error) => fail(error.message),
  );
  return outcome.promise.finally(() => listening.dispose());
}
