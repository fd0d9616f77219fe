// Tells a check that cannot run from one that is red. Each function gives the reason, or undefined if it finds none.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { firstLine } from '../../../shared/format';
import { findCommand } from '../../platform/process/programs';
import { findSandboxFault } from '../checks/sandbox-faults';
import type { ProposedCheck } from '../profiles/propose/project-folder';
import { DOWNLOADERS, RECORDS_DOWNLOADS } from './download-log';

const CALLS_DOWNLOADER = new RegExp(`\\b(${DOWNLOADERS.join('|')})\\b`);
const REMOTE_HOST =
  /\bhttps?:\/\/(?:[^\s/@]*@)?(?!localhost\b|127\.|0\.0\.0\.0)([a-z\d][a-z\d.-]*)(?=[\s/:?]|$)/i;
const COMMAND_NOT_FOUND = 127;
/** A test's own output may say "not found", so this counts only beside the shell's exit code for it. */
const NOT_FOUND_LINE = /^.*(not found|No such file or directory).*$/m;
const RELAYED_NOT_FOUND = /\bError 127$|^npm (error|ERR!) code 127$|exit code 127\b/m;
const MISSING_PROGRAM =
  /^.*python[\d.]*(\.exe)?: No module named .*$|^.* is not recognized as an internal.*$/m;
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

export function missingDependency(rawOutput: string, exitCode: number | undefined): string | undefined {
  const output = stripVTControlCharacters(rawOutput).replaceAll('\r', '');
  if (NOT_DOWNLOADED.test(output))
    return 'Its dependencies are not downloaded. Run the command once yourself, without --offline.';
  const isNotFound = exitCode === COMMAND_NOT_FOUND || RELAYED_NOT_FOUND.test(output);
  const line = (MISSING_PROGRAM.exec(output) ?? (isNotFound ? NOT_FOUND_LINE.exec(output) : undefined))?.[0];
  return line && `A program is missing (${firstLine(line)}). Install the project’s dependencies.`;
}
