import type { Launch } from './launch';

export interface Invocation {
  readonly command: readonly string[];
  readonly env: NodeJS.ProcessEnv;
}

/**
 * Node gives a child sockets for its output, and on Linux the sandbox denies the calls that a Node program needs
 * to write to one. This puts a real pipe in between, and keeps the exit code. The shell does not read the arguments.
 */
const THROUGH_PIPE = 'exec 3>&1; exit "$({ { "$@" 2>&1 3>&- 4>&-; echo $? >&4; } | /bin/cat >&3; } 4>&1)"';

/**
 * The same command inside Codex's sandbox: no network, and writes only to its working folder and the
 * temporary one. The permissions are Codex's built-in ones, so no configuration can widen them.
 */
export function inSandbox({ binary, home }: Launch, { command, env }: Invocation): Invocation {
  const relay = process.platform === 'linux' ? ['/bin/sh', '-c', THROUGH_PIPE, 'sh'] : [];
  return {
    command: [...relay, binary, 'sandbox', '--permission-profile', ':workspace', '--', ...command],
    env: { ...env, CODEX_HOME: home },
  };
}
