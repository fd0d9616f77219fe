import { execa } from 'execa';
import { commandOf, type Launch } from './launch';

/** Runs Codex's own terminal interface as a client of a server, and resolves with its exit code. */
export async function runTui(
  launch: Launch,
  endpoint: string,
  codexArgs: readonly string[],
  signal: AbortSignal,
): Promise<number | undefined> {
  // A client of a server otherwise works in the server's folder.
  const namesFolder = codexArgs.some((word) => /^(-C|--cd(=|$))/.test(word));
  const folder = namesFolder ? [] : ['--cd', process.cwd()];
  const { program, args, options } = commandOf(launch, ['--remote', endpoint, ...folder, ...codexArgs]);
  const { exitCode } = await execa(program, args, {
    ...options,
    cwd: process.cwd(),
    stdio: 'inherit',
    reject: false,
    cancelSignal: signal,
  });
  return exitCode;
}
