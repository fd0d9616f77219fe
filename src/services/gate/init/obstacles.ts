// Tells a check that cannot run from one that is red. Each function gives the reason, or undefined if it finds none.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { findCommand } from '../../platform/process/programs';
import { findStartFailure } from '../checks/cannot-start';
import { findSandboxFault } from '../checks/sandbox-faults';
import type { ProposedCheck } from '../profiles/propose/project-folder';
import { DOWNLOADERS, RECORDS_DOWNLOADS } from './download-log';

const CALLS_DOWNLOADER = new RegExp(`\\b(${DOWNLOADERS.join('|')})\\b`);
const REMOTE_HOST =
  /\bhttps?:\/\/(?:[^\s/@]*@)?(?!localhost\b|127\.|0\.0\.0\.0)([a-z\d][a-z\d.-]*)(?=[\s/:?]|$)/i;
const UP_TO_DATE = /^make\S*: ['`](\w+)' is up to date/m;
const NOT_DOWNLOADED = /in offline mode|for offline mode|org\.gradle\.wrapper\.(Download|Install)/;

export function obstacleBeforeRunning(
  { command: [program = ''], workdir = '.', script = '' }: ProposedCheck,
  folder: string,
  env: NodeJS.ProcessEnv,
  hasSandbox: boolean,
): string | undefined {
  if (!findCommand(program, env, resolve(folder, workdir)))
    return `"${program}" was not found, or is not executable.`;
  const downloader = hasSandbox && RECORDS_DOWNLOADS ? undefined : CALLS_DOWNLOADER.exec(script)?.[1];
  return downloader && `It calls ${downloader}, and a check has no network.`;
}

/** Counts whatever the exit code is, since `curl … | sh` exits with 0 when the download fails. */
export async function downloadObstacle(downloads: string, root: string): Promise<string | undefined> {
  const host = REMOTE_HOST.exec(downloads)?.[1];
  if (host) return `It downloads from ${host}, and a check has no network.`;
  const fault = await findSandboxFault(downloads, { root, home: root, withheld: [] });
  return fault && 'It downloads from a server on this machine, and a check has no network.';
}

/** Make skips a target that is not `.PHONY` if a folder has its name, and exits with 0. */
export function skippedTarget(
  { command: [program, target = ''] }: ProposedCheck,
  cwd: string,
  output: string,
): string | undefined {
  const isSkipped = program === 'make' && UP_TO_DATE.exec(output)?.[1] === target;
  const isFolder = isSkipped && statSync(resolve(cwd, target), { throwIfNoEntry: false })?.isDirectory();
  return isFolder
    ? `It does nothing, since a folder has that name. Add ".PHONY: ${target}" to the Makefile.`
    : undefined;
}

export function missingDependency(output: string, exitCode: number | undefined): string | undefined {
  if (NOT_DOWNLOADED.test(output))
    return 'Its dependencies are not downloaded. Run the command once yourself, without --offline.';
  const line = findStartFailure(output, exitCode);
  return line && `A program is missing (${line}). Install the project’s dependencies.`;
}
