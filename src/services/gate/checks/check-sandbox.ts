import { createHash } from 'node:crypto';
import { existsSync, lstatSync } from 'node:fs';
import { mkdir, utimes, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import {
  canWriteWorkspace,
  escapeGlob,
  inListedSandbox,
  inSandbox,
  ONLY_LISTED_PROFILES,
  privatePaths,
  ReadRules,
  variablesSetBy,
  withoutCovered,
  withPrivatePaths,
  withRules,
  WORKSPACE,
  type FolderConfig,
  type Invocation,
  type LaunchSpec,
  type ListedProfile,
  type PermissionProfile,
  type PrivateFolders,
} from '../../codex/protocol';
import { expandTilde, isInside, realPathOrSelf } from '../../platform/files/paths';
import { withoutHostVariables } from '../../platform/process/environment';
import { withoutProjects, withoutWorkingFolder } from '../../platform/process/search-path';
import { resolveWindowsCommand } from '../../platform/process/windows-command';
import { readEnvFile, SecretMasker } from '../../platform/secret-masker';
import type { Check } from '../profiles/profile-types';
import { homeFolder, localPath } from './check-invocation';
import { readLimits } from './read-limits';
import { isReportGlob } from './reports/expect-report';

export const NO_SANDBOX = 'not run, because it needs Codex’s sandbox';
export const CACHE_PREFIX = 'checks-';

/** Checks get separate caches, so that the agent's code cannot poison a cache that the user builds from later. */
const CACHES = {
  npm_config_cache: 'npm',
  GOCACHE: 'go-build',
  GOLANGCI_LINT_CACHE: 'golangci-lint',
  STATICCHECK_CACHE: 'staticcheck',
  PIP_CACHE_DIR: 'pip',
  UV_CACHE_DIR: 'uv',
  CCACHE_DIR: 'ccache',
};
/** Codex needs these to reach a check's granted hosts. It replaces them with its own proxy inside the sandbox. */
const PROXY_VARIABLE = /^(https?|all)_proxy$/i;

export interface CheckSandbox {
  readonly launch: LaunchSpec;
  readonly folders: PrivateFolders;
  /** Whether the private folders can be hidden from checks. The user's rules or the system may prevent it. */
  readonly hidesFolders: boolean;
  readonly config: Pick<FolderConfig, 'networkProxy' | 'environmentPolicy' | 'isManaged'>;
  /** Present in a run in which an agent works. Checks are then sandboxed unless they say otherwise. */
  readonly agent?: AgentRights;
  /** The user's default profile, unless the agent's is built on it. A check cannot read what it denies. */
  readonly userProfile?: PermissionProfile;
  /** Present where an administrator lists the profiles. A check then has that one's rights, and no grant of ours. */
  readonly listed?: ListedProfile;
}

export interface AgentRights {
  /** Absent for full access. */
  readonly profile?: PermissionProfile;
  /** As in `RunRequest`. */
  readonly variables?: readonly string[];
  /** The checkout whose worktrees share one cache. */
  readonly project: string;
}

/** The project that a copy was made of. A check in the copy can read it, since installed packages stay there. */
export interface CopySource {
  readonly folder: string;
  /** The folder that holds the copy and its parents. */
  readonly container: string;
  /** The absolute paths in the project that the sandbox hides. */
  readonly hidden: readonly string[];
}

export interface CheckPlace {
  readonly root: string;
  readonly copyOf?: CopySource;
  /** The folder that collects the names of the tests. */
  readonly results?: string;
  readonly readable?: readonly string[];
}

export function isSandboxed(check: Check, agent: AgentRights | undefined): boolean {
  return check.sandbox || (agent?.profile !== undefined && !check.unsandboxed);
}

export function withheldVariables(
  check: Check,
  env: NodeJS.ProcessEnv,
  { launch, config, agent }: CheckSandbox,
): string[] {
  const isConfined = isSandboxed(check, agent) || (agent?.variables !== undefined && !check.unsandboxed);
  const envFile = readEnvFile(join(launch.home, '.env'));
  const secrets = new SecretMasker(env, envFile, variablesSetBy(config.environmentPolicy));
  const granted = [...(check.grants?.variables ?? []), ...Object.keys(check.env)];
  return isConfined ? secrets.namesExcept(granted) : [];
}

/** Wraps the command so that it has only the agent's rights plus the check's own grants. */
export async function confineCheck(
  plain: Invocation,
  check: Check,
  place: CheckPlace,
  sandbox: CheckSandbox,
): Promise<Invocation> {
  const { config, agent, listed } = sandbox;
  const withheld = withheldVariables(check, plain.env, sandbox);
  const without = (env: NodeJS.ProcessEnv, isKept?: (name: string) => boolean): NodeJS.ProcessEnv =>
    Object.fromEntries(Object.entries(env).filter(([name]) => !withheld.includes(name) || isKept?.(name)));
  if (!isSandboxed(check, agent)) return { ...plain, env: without(plain.env) };

  const root = realPathOrSelf(agent || listed ? place.root : plain.cwd);
  if (process.platform === 'win32' && !isInside(root, realPathOrSelf(plain.cwd)))
    throw new Error(`its working folder ${plain.cwd} is outside the project`);
  const inherited = withoutProjects(withoutHostVariables(sandbox.launch.env));
  const launch = { ...sandbox.launch, env: without(inherited, (name) => PROXY_VARIABLE.test(name)) };
  const resolved = process.platform === 'win32' && resolveWindowsCommand(plain.command, plain.env, plain.cwd);
  const variables = {
    PATH: withoutWorkingFolder(plain.env).PATH ?? '',
    ...check.env,
    ...(resolved && resolved.variables),
  };
  const command = { ...plain, ...resolved, root, config, withheld, variables };
  if (listed) {
    // The profile's rules for the workspace would apply to the copy, and leave the originals readable.
    if (place.copyOf?.hidden.length)
      throw new Error(
        `${ONLY_LISTED_PROFILES}, so the project’s denied files cannot be hidden from its copy`,
      );
    return inListedSandbox(launch, command, listed);
  }
  const { profile, caches } = await prepareProfile(plain, check, root, place, sandbox);
  const { network = false, hosts = [] } = check.grants ?? {};
  const reach = network ? 'everything' : { hosts };
  return inSandbox(launch, { ...command, variables: { ...caches, ...variables }, profile, reach });
}

/** The check's own profile for the workspace `root`, and the variables that name the caches that it may write. */
async function prepareProfile(
  plain: Invocation,
  check: Check,
  root: string,
  { root: project, copyOf, results, readable = [] }: CheckPlace,
  { launch, folders, hidesFolders, config, agent, userProfile }: CheckSandbox,
): Promise<{ profile: PermissionProfile; caches: Record<string, string> }> {
  const place = {
    project: realPathOrSelf(project),
    original: copyOf?.folder,
    userHome: homeFolder(launch.env),
    ownFolders: [root, realPathOrSelf(folders.dataFolder)],
  };
  const limits = userProfile ? readLimits(userProfile, place) : {};
  const base = withRules(agent?.profile ?? { extends: WORKSPACE }, { filesystem: limits });
  const cache = await prepareCache(folders.dataFolder, agent?.project ?? copyOf?.folder ?? project);
  const writesRoot = canWriteWorkspace(base);
  const granted = await grantedPaths(check, place.project, homeFolder(plain.env), writesRoot);
  const ours = results ? [cache, results] : [cache];
  const reads = [
    ...readable,
    ...(writesRoot ? [] : [root]),
    ...(copyOf ? [copyOf.folder, copyOf.container] : []),
  ];
  const needs = { reads, writes: writesRoot ? [root, ...ours] : ours, shellSnapshots: false };
  const filesystem = {
    ...Object.fromEntries([...ours, ...granted].map((path) => [path, 'write'])),
    ...(copyOf && originalRules(copyOf)),
  };
  const rulePlace = { folder: root, userHome: place.userHome, tmpdir: tmpdir() };
  const limited = new ReadRules({ filesystem: limits }, rulePlace);
  // Our rule that makes the data folder read-only must not open it where the user's rules hide it.
  const paths = Object.entries(hidesFolders ? privatePaths(folders, needs) : {}).filter(
    ([path, access]) => access === 'deny' || !limited.deniesByFolder(path),
  );
  const hidden = withoutCovered(Object.fromEntries(paths), withRules(base, { filesystem }), rulePlace);
  const profile = withRules(withPrivatePaths(base, hidden, config.isManaged), { filesystem });

  const target = plain.env.CARGO_TARGET_DIR;
  const isTargetOutside = target && isAbsolute(target) && !isInside(root, target);
  const caches = {
    ...Object.fromEntries(Object.entries(CACHES).map(([name, folder]) => [name, join(cache, folder)])),
    ...(isTargetOutside && { CARGO_TARGET_DIR: join(cache, 'cargo-target') }),
    ...(!writesRoot && { TMPDIR: join(cache, 'tmp') }),
  };
  return { profile, caches };
}

/** The user's rules for the workspace now apply to the copy, so repeat what they hide in the original. */
function originalRules({ folder, hidden }: CopySource): Record<string, string> {
  const denied = hidden.map((path) => [escapeGlob(path), 'deny'] as const);
  // Codex takes no glob for reading. The rule matters where the project is in a writable place, such as /tmp.
  return Object.fromEntries(escapeGlob(folder) === folder ? [[folder, 'read'], ...denied] : denied);
}

async function prepareCache(dataFolder: string, project: string): Promise<string> {
  const name = CACHE_PREFIX + createHash('sha256').update(realPathOrSelf(project)).digest('hex').slice(0, 16);
  const cache = join(realPathOrSelf(dataFolder), 'scratch', name);
  await mkdir(join(cache, 'tmp'), { recursive: true, mode: 0o700 });
  // Touch the cache, because `removeOldCaches` goes by its modification time.
  await utimes(cache, new Date(), new Date());
  return cache;
}

/** Codex ignores a granted path that does not exist, so each is created first. */
async function grantedPaths(
  { grants, report, workdir }: Check,
  root: string,
  home: string,
  writesRoot: boolean,
): Promise<string[]> {
  const paths: string[] = [];
  for (const written of grants?.write ?? []) {
    const path = localPath(root, expandTilde(written, home));
    refuseLink(path, root);
    if (!existsSync(path)) await mkdir(path, { recursive: true });
    paths.push(path);
  }
  const file = report && !isReportGlob(report.path) && localPath(localPath(root, workdir), report.path);
  if (file && !(writesRoot && isInside(root, file))) {
    refuseLink(file, root);
    await mkdir(dirname(file), { recursive: true });
    if (!existsSync(file)) await writeFile(file, '');
    paths.push(file);
  }
  return paths;
}

/** The agent can make links in the project, and a grant must not follow one out of it. */
function refuseLink(path: string, root: string): void {
  for (let step = path; step !== root && isInside(root, step); step = dirname(step)) {
    if (lstatSync(step, { throwIfNoEntry: false })?.isSymbolicLink())
      throw new Error(`${step} is a link, so it cannot be granted`);
  }
}
