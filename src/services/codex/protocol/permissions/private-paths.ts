// The paths that no sandboxed command may read. Codex cannot allow reading below a folder that it denies, so we deny
// the siblings of each path that must stay readable.
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { isInside, pathWithin, realPathOrSelf } from '../../../platform/files/paths';
import { PRIVATE_FILES_FOLDER } from '../../../platform/files/private-files';
import { asTomlTable } from '../../../platform/files/toml-table';
import { deniedPaths, type PermissionProfile } from './permission-profiles';

/** Created in advance, so that they are also denied to a thread that loads before their first use. */
const DATA_FOLDERS = [
  'accounts',
  'damaged',
  'images',
  'plans',
  PRIVATE_FILES_FOLDER,
  'run',
  'run-logs',
  'scratch',
  'servers',
  'services',
  'webhooks',
  'worktree-backups',
  'worktrees',
];
/** Codex starts each command from a snapshot in this folder. A snapshot holds the variables of the user's shell. */
const SHELL_SNAPSHOTS = 'shell_snapshots';
const HOME_FOLDERS = ['sessions', 'archived_sessions', 'log', SHELL_SNAPSHOTS];
const READABLE_IN_HOME = [
  'skills',
  'plugins',
  'memories',
  'generated_images',
  'proxy',
  'tmp',
  '.sandbox',
  '.sandbox-bin',
];
const LOGIN_FILES = ['auth.json*', '.credentials.json*', '.env*'];
/**
 * Globs, because Codex creates an empty file for a denied path that is missing. On Linux the sandbox fails to start if
 * a match vanishes meanwhile, so they skip `*-journal`, which SQLite has only while it sets up an empty database.
 */
const FILE_GLOBS = process.platform === 'linux' ? ['?*.*[!l]', '?*.*[!a]l', '?*.*[!n]al'] : ['?*.*'];
const GLOB_SYNTAX = /[*?[\]{}]/g;

export interface PrivateFolders {
  readonly dataFolder: string;
  /** The Codex homes in use, and the user's own. */
  readonly homes: readonly string[];
}

export type PathRules = Readonly<Record<string, 'read' | 'deny'>>;

export interface PathNeeds {
  readonly reads?: readonly string[];
  /** The permission profile must separately grant write access to these. */
  readonly writes?: readonly string[];
  /** False where secret variables are withheld. */
  readonly shellSnapshots: boolean;
}

/** The filesystem rules for a permission profile that hide the data folder and the logins. */
export function privatePaths({ dataFolder, homes }: PrivateFolders, needs: PathNeeds): PathRules {
  const { reads = [], writes = [], shellSnapshots } = needs;
  const data = realPathOrSelf(dataFolder);
  const realHomes = [...new Set(homes.map(realPathOrSelf))];
  const inside = realHomes.filter((home) => isInside(data, home));
  for (const name of DATA_FOLDERS) mkdirSync(join(data, name), { recursive: true, mode: 0o700 });
  for (const home of inside)
    for (const name of HOME_FOLDERS) mkdirSync(join(home, name), { recursive: true });

  const names = shellSnapshots ? [...READABLE_IN_HOME, SHELL_SNAPSHOTS] : READABLE_IN_HOME;
  const readable = [
    join(data, 'codex'),
    ...inside.flatMap((home) => names.map((name) => join(home, name))),
    ...[...reads, ...writes.filter((folder) => !isAllowedByWriteRule(data, folder))].flatMap(
      (folder) => workFolderFor(data, folder) ?? [],
    ),
  ];
  const denyWithin = (folder: string): string[] => {
    const usesGlob = folder === data || inside.includes(folder);
    const children = readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name);
      if (readable.includes(path) || entry.isSymbolicLink()) return [];
      if (!entry.isDirectory()) return usesGlob && entry.name.includes('.', 1) ? [] : escapeGlob(path);
      if (readable.some((keep) => isInside(path, dirname(keep)))) return denyWithin(path);
      return folderPattern(path);
    });
    return usesGlob ? [...FILE_GLOBS.map((glob) => join(escapeGlob(folder), glob)), ...children] : children;
  };
  // By their real paths, since the sandbox does not start under a rule for a link.
  const inOtherHomes = realHomes
    .filter((home) => !inside.includes(home))
    .flatMap((home) => [
      ...LOGIN_FILES.map((name) => join(escapeGlob(home), name)),
      ...[realPathOrSelf(join(home, PRIVATE_FILES_FOLDER))].filter(existsSync).map(folderPattern),
      ...(shellSnapshots ? [] : [contentsPattern(realPathOrSelf(join(home, SHELL_SNAPSHOTS)))]),
    ]);
  const denied = [...denyWithin(data), ...inOtherHomes].map((path) => [path, 'deny'] as const);
  // Also make the data folder read-only, since it may be inside a folder that the command can write to.
  return Object.fromEntries(escapeGlob(data) === data ? [[data, 'read'], ...denied] : denied);
}

/**
 * The profile's own rules win. Before each command Codex walks the whole tree below a glob (here, every worktree) and
 * fails if a folder vanishes meanwhile. The depth limit applies to all globs, so we set it only if there are no others.
 */
export function withPrivatePaths(
  profile: PermissionProfile,
  paths: PathRules,
  isManaged: boolean,
): PermissionProfile {
  const mayGoDeep = [...deniedPaths(profile), ...Object.keys(paths).map((path) => dirname(path))];
  const isShallow =
    !isManaged && Object.keys(paths).length > 0 && mayGoDeep.every((path) => escapeGlob(path) === path);
  const depthLimit = isShallow && { glob_scan_max_depth: 1 };
  return { ...profile, filesystem: { ...depthLimit, ...paths, ...asTomlTable(profile.filesystem) } };
}

/** The worktree or scratch folder that contains `folder`, since a conversation may work in a subfolder. */
function workFolderFor(data: string, folder: string): string | undefined {
  const within = pathWithin(data, realPathOrSelf(folder));
  return within ? join(data, ...within.split('/').slice(0, 2)) : undefined;
}

/**
 * Whether a write rule gives a command its whole folder although the parent is denied. Denying the parent also hides
 * siblings created later. Not on macOS, where a program could not resolve its own path, nor under a glob rule.
 */
function isAllowedByWriteRule(data: string, folder: string): boolean {
  const isWhole = workFolderFor(data, folder) === realPathOrSelf(folder);
  return process.platform === 'linux' && isWhole && escapeGlob(data) === data;
}

/** Matches the contents of a folder that may be missing: a rule for its name would make Codex create a file there. */
function contentsPattern(folder: string): string {
  return existsSync(folder) ? folderPattern(folder) : join(escapeGlob(folder), '*');
}

function folderPattern(folder: string): string {
  return escapeGlob(folder) === folder ? folder : `${escapeGlob(folder)}${sep}**`;
}

/** Codex treats any path that has glob characters as a glob. */
export function escapeGlob(path: string): string {
  return path.replace(GLOB_SYNTAX, '[$&]');
}
