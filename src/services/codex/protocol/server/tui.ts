import { startProgram } from '../../../platform/process/programs';
import { codexCommand, type LaunchSpec } from './launch-spec';
import type { ServerTarget } from './server-registry';

const TOKEN_VARIABLE = 'WHEELHOUSE_SERVER_TOKEN';

/** Runs Codex's own terminal interface as a client of a server, and resolves with its exit code. */
export async function runTui(
  launch: LaunchSpec,
  { endpoint, token }: ServerTarget,
  codexArgs: readonly string[],
  signal: AbortSignal,
): Promise<number | undefined> {
  // Without `--cd`, a remote client works in the server's folder.
  const namesFolder = codexArgs.some((word) => /^(-C|--cd(=|$))/.test(word));
  const folder = namesFolder ? [] : ['--cd', process.cwd()];
  const remote = ['--remote', endpoint, ...(token ? ['--remote-auth-token-env', TOKEN_VARIABLE] : [])];
  const { program, args, options } = codexCommand(launch, [...remote, ...folder, ...codexArgs]);
  const { exitCode } = await startProgram(program, args, {
    ...options,
    env: { ...options.env, ...(token && { [TOKEN_VARIABLE]: token }) },
    cwd: process.cwd(),
    stdio: 'inherit',
    reject: false,
    cancelSignal: signal,
  });
  return exitCode;
}
