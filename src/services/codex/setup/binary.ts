import { stat } from 'node:fs/promises';
import { basename, isAbsolute } from 'node:path';
import coerce from 'semver/functions/coerce';
import lessThan from 'semver/functions/lt';
import { findProgram, startProgram } from '../../platform/process/programs';
import { OLDEST_VERSION } from '../protocol/version';
import { startManaged } from './managed-binary';
import type { Versions } from './versions';
import type { Log } from '../../platform/log';
import type { Choice } from './settings';
import { StartError } from './start-error';

const NPM_INSTALL = 'npm install -g @openai/codex@latest';
/** A virus scanner can delay the first run of a large binary for a long time. */
const VERSION_TIMEOUT_MS = 30_000;

export interface Binary {
  readonly path: string;
  readonly version: string;
  readonly managed?: string;
}

/** Finds and verifies the configured binary, or else the managed install, or else `codex` on PATH. */
export async function resolveBinary(
  choice: Choice | undefined,
  versions: Versions,
  home: string,
  env: NodeJS.ProcessEnv,
  log: Log,
): Promise<Binary> {
  const prove = (path: string): Promise<string> => proveBinary(path, home, env, choice);
  const managed = choice ? undefined : await startManaged(versions, prove, log);
  if (managed) return { path: versions.binaryOf(managed), version: managed, managed };
  const path = await findBinary(choice, env);
  return { path, version: await prove(path) };
}

/** The full path of the chosen program, or of `codex` on PATH. On Windows that may be `codex.cmd`. */
async function findBinary(choice: Choice | undefined, env: NodeJS.ProcessEnv): Promise<string> {
  const command = choice?.value ?? 'codex';
  const isName = basename(command) === command;
  if (choice && !isName && !isAbsolute(command)) throw badChoice(choice, 'is not a full path');

  const found = findProgram(command, env);
  if (found) return found;
  if (choice)
    throw badChoice(choice, isName ? 'is not on PATH outside the project' : await whyNotRunnable(command));
  const detail = 'Wheelhouse can download it from OpenAI’s releases on GitHub, and keep it up to date.';
  throw new StartError('install', 'Codex is not installed', detail);
}

/** Resolves with the version, if the program runs, is Codex, and is new enough. */
export async function proveBinary(
  binary: string,
  home: string,
  env: NodeJS.ProcessEnv,
  choice?: Choice,
): Promise<string> {
  // Offer a download only if no binary is configured, since a download would not replace that one.
  const about = choice ? 'binary' : 'install';
  const result = await startProgram(binary, ['--version'], {
    cwd: home,
    env: { ...env, CODEX_HOME: home },
    extendEnv: false,
    stdin: 'ignore',
    timeout: VERSION_TIMEOUT_MS,
    reject: false,
  });
  if (result.failed) {
    const detail = `${binary} failed when asked for its version. Install Codex again, or choose another program.`;
    throw new StartError(about, 'Codex does not run', detail, excerpt(result.stderr || result.shortMessage));
  }
  const version = coerce(/^codex-cli (\S+)/m.exec(result.stdout)?.[1])?.version;
  if (!version) {
    const detail = `${binary} does not report a Codex version. Choose the program of the Codex CLI.`;
    throw new StartError(about, 'This program is not Codex', detail, excerpt(result.stdout));
  }
  if (lessThan(version, OLDEST_VERSION)) {
    const fault = `${binary} is version ${version}, and Wheelhouse needs ${OLDEST_VERSION} or newer.`;
    const advice = choice
      ? `Update it with this command and reconnect, or clear ${choice.origin} to have Wheelhouse download Codex.`
      : 'Wheelhouse can download a newer one for its own use.';
    throw new StartError(about, 'Codex is too old', `${fault} ${advice}`, choice && NPM_INSTALL);
  }
  return version;
}

async function whyNotRunnable(path: string): Promise<string> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats) return 'does not exist';
  return stats.isDirectory() ? 'is a folder' : 'is not executable';
}

function badChoice({ value, origin }: Choice, problem: string): StartError {
  const detail = `${value} ${problem}. Choose the Codex program, or correct ${origin}.`;
  return new StartError('binary', 'Codex was not found', detail);
}

function excerpt(output = ''): string | undefined {
  return output.trim().slice(0, 600) || undefined;
}
