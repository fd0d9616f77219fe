import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

export const ROOT = join(__dirname, '..', '..');
export const VSIX = join(ROOT, 'wheelhouse.vsix');

/** Outside the checkout, so that every clone uses the same editor. */
export const CACHE = process.env.WHEELHOUSE_DEV_CACHE ?? join(userCache(), 'wheelhouse-dev');

function userCache(): string {
  if (process.platform === 'win32') return process.env.LOCALAPPDATA ?? homedir();
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Caches');
  return process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache');
}

/** Every program on PATH with one of these names, in the order of the names. */
export function findOnPath(...names: string[]): string[] {
  const dirs = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const suffixes = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  const files = names.flatMap((name) => suffixes.map((suffix) => name + suffix));
  return files.flatMap((file) => dirs.map((dir) => join(dir, file))).filter((path) => existsSync(path));
}

/** The file that an environment variable names. A wrong path is an error, not a reason to use another. */
export function pathFromEnvironment(variable: string): string | undefined {
  const path = process.env[variable];
  if (path && !existsSync(path)) throw new Error(`${variable} names ${path}, which does not exist.`);
  return path || undefined;
}
