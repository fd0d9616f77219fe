import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, resolve, win32 } from 'node:path';
import type { Invocation } from '../../codex/protocol';
import { withoutHostVariables } from '../../platform/process/environment';
import type { Check } from '../profiles/profile-types';

/** Matches a path such as `scripts\check.js`, but not most regular expressions. */
const BACKSLASH_PATH = /^[^\\/]+(\\\.?[^\\/.][^\\/]*|\\\.\.)+\\?$/;

/** Resolves `path`. Throws for an absolute Windows path on another system. */
export function localPath(base: string, path: string): string {
  if (win32.isAbsolute(path) && !isAbsolute(path))
    throw new Error(`${path} is a Windows path; make it relative to the project`);
  return resolve(base, path);
}

export function requireWorkdir(root: string, { workdir }: Check): string {
  const folder = localPath(root, workdir);
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder;
  throw new Error(`the working folder ${folder} does not exist`);
}

export function checkInvocation(check: Check, cwd: string, inherited: NodeJS.ProcessEnv): Invocation {
  const own = new Set(Object.keys(check.env).map(variableKey));
  const variables = Object.entries(withoutHostVariables(inherited));
  const kept = variables.filter(([name, value]) => !own.has(variableKey(name)) && !silencesNpm(name, value));
  return {
    command: check.command.map((word) => portableArgument(word, cwd)),
    cwd,
    env: { ...Object.fromEntries(kept), PWD: cwd, ...check.env },
  };
}

/** `npm run -s` passes this on to what it starts. A check's npm would then not say why it fails. */
function silencesNpm(name: string, value: string | undefined): boolean {
  return name.toLowerCase() === 'npm_config_loglevel' && value === 'silent';
}

function variableKey(name: string): string {
  return process.platform === 'win32' ? name.toUpperCase() : name;
}

/** Turns backslashes into slashes, but only if that makes the argument name an existing file. */
function portableArgument(word: string, cwd: string): string {
  if (!BACKSLASH_PATH.test(word) || existsSync(resolve(cwd, word))) return word;
  const path = word.replaceAll('\\', '/');
  return existsSync(resolve(cwd, path)) ? path : word;
}

export function homeFolder(env: NodeJS.ProcessEnv): string {
  return (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir();
}
