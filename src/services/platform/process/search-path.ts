// Where programs are looked up. An agent can write to the project, so a file there must not stand in for one.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { isInside, realPathOf } from '../files/paths';

const WINDOWS = process.platform === 'win32';
const SYSTEM_ROOT = process.env.SystemRoot ?? 'C:\\Windows';
/** An empty PATH would mean the working folder. */
export const SYSTEM_PATH = WINDOWS ? join(SYSTEM_ROOT, 'System32') : '/usr/bin:/bin';

const noted = new Set<string>();

/** Makes a project known besides the one that this process was started in. It counts until the process ends. */
export function noteProject(folder: string): void {
  noted.add(folder);
}

/** An environment in which nothing is looked up in the working folder, also by the child's own children. */
export function withoutWorkingFolder(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return keeping(env, () => true);
}

/** The same, and with no PATH entry inside a project, such as its `node_modules/.bin`. */
export function withoutProjects(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const home = realPathOf((WINDOWS ? env.USERPROFILE : env.HOME) || homedir());
  const started = ['.', env.CODEX_CONTROL_REPO_ROOT?.trim() || '.'];
  const projects = [...started, ...noted].flatMap((folder) => projectAt(realPathOf(folder), home) ?? []);
  // A link in the project can be pointed anywhere, so each folder on the way counts.
  const isInProject = (entry: string): boolean =>
    projects.length > 0 &&
    foldersUpFrom(resolve(entry))
      .map(realPathOf)
      .some((folder) => projects.some((project) => isInside(project, folder)));
  return keeping(env, (entry) => !isInProject(entry));
}

function keeping(env: NodeJS.ProcessEnv, isKept: (entry: string) => boolean): NodeJS.ProcessEnv {
  // Of several spellings on Windows, Node passes on the first in this order.
  const names = WINDOWS ? Object.keys(env).filter((name) => /^path$/i.test(name)) : ['PATH'];
  const entries = (env[names.sort()[0] ?? 'PATH'] ?? '')
    .split(delimiter)
    .map((entry) => (WINDOWS ? entry.replaceAll('"', '') : entry))
    .filter((entry) => isAbsolute(entry) && isKept(entry));
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !names.includes(name))),
    PATH: entries.join(delimiter) || SYSTEM_PATH,
    ...(WINDOWS && { NoDefaultCurrentDirectoryInExePath: '1' }),
  };
}

/** The whole repository, if the folder is in one. The home folder and those above it hold the user's own tools. */
function projectAt(folder: string, home: string): string | undefined {
  if (WINDOWS && isInside(SYSTEM_ROOT, folder)) return undefined;
  const folders = foldersUpFrom(folder).filter((each) => !isInside(each, home));
  return folders.find((each) => existsSync(join(each, '.git'))) ?? folders[0];
}

function foldersUpFrom(folder: string): string[] {
  return dirname(folder) === folder ? [] : [folder, ...foldersUpFrom(dirname(folder))];
}
