// Filters PATH. An agent can write to the project, so a file there must never be run in place of a real program.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { isInside, realPathOrSelf } from '../files/paths';

const WINDOWS = process.platform === 'win32';
const SYSTEM_ROOT = process.env.SystemRoot ?? 'C:\\Windows';
/** An empty PATH would mean the working folder. */
export const SYSTEM_PATH = WINDOWS ? join(SYSTEM_ROOT, 'System32') : '/usr/bin:/bin';

const registered = new Set<string>();

/** Adds a project for `withoutProjects` to exclude, besides the one this process started in. It is never removed. */
export function registerProject(folder: string): void {
  registered.add(folder);
}

/** An environment in which nothing is looked up in the working folder, also by the child's own children. */
export function withoutWorkingFolder(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return filterPath(env, () => true);
}

/** Like `withoutWorkingFolder`, and also drops PATH entries inside a project, such as its `node_modules/.bin`. */
export function withoutProjects(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const home = realPathOrSelf((WINDOWS ? env.USERPROFILE : env.HOME) || homedir());
  const startFolders = ['.', env.CODEX_CONTROL_REPO_ROOT?.trim() || '.'];
  const projects = [...startFolders, ...registered].flatMap(
    (folder) => findProject(realPathOrSelf(folder), home) ?? [],
  );
  // A link in the project can be pointed anywhere, so check every ancestor of the entry too.
  const isInProject = (entry: string): boolean =>
    projects.length > 0 &&
    foldersUpFrom(resolve(entry))
      .map(realPathOrSelf)
      .some((folder) => projects.some((project) => isInside(project, folder)));
  return filterPath(env, (entry) => !isInProject(entry));
}

function filterPath(env: NodeJS.ProcessEnv, isKept: (entry: string) => boolean): NodeJS.ProcessEnv {
  // Windows may have both `PATH` and `Path`. Node passes on the one that sorts first.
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

/** The folder's repository, or else the folder. Never the home folder or above, which hold the user's own tools. */
function findProject(folder: string, home: string): string | undefined {
  if (WINDOWS && isInside(SYSTEM_ROOT, folder)) return undefined;
  const folders = foldersUpFrom(folder).filter((each) => !isInside(each, home));
  return folders.find((each) => existsSync(join(each, '.git'))) ?? folders[0];
}

function foldersUpFrom(folder: string): string[] {
  return dirname(folder) === folder ? [] : [folder, ...foldersUpFrom(dirname(folder))];
}
