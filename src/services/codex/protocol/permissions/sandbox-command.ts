import { relative } from 'node:path';
import { isTomlTable, patchToml, type TomlTable } from '../../../platform/files/toml-table';
import type { LaunchSpec } from '../server/launch-spec';
import { environmentPolicy } from './environment-policy';
import type { FolderConfig } from './folder-config';
import { ONLY_LISTED_PROFILES, type ListedProfile } from './listed-profile';
import { withRules, WORKSPACE, type PermissionProfile } from './permission-profiles';
import { NO_STARTUP_FILES } from './shell-profile';

const PROFILE = 'wheelhouse-check';

/**
 * Node gives a child sockets for its output, and on Linux the sandbox denies the calls that a Node program needs
 * to write to one. This puts a real pipe in between, and keeps the exit code. The shell does not read the arguments.
 */
const THROUGH_PIPE = 'exec 3>&1; exit "$({ { "$@" 2>&1 3>&- 4>&-; echo $? >&4; } | /bin/cat >&3; } 4>&1)"';
/** Changes folder inside the sandbox, so that replacing the folder with a symlink gains no access. */
const IN_FOLDER = 'cd "$1" && shift && exec "$@"';
/** Refuses to run without Codex's network proxy, since the profile would then allow the whole network. */
const WITH_PROXY =
  '[ -n "$CODEX_NETWORK_PROXY_ACTIVE" ] || { echo "Codex did not start its network proxy."; exit 126; }; ';

export interface Invocation {
  readonly command: readonly string[];
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
}

export interface SandboxedCommand {
  readonly command: readonly string[];
  readonly cwd: string;
  /** The folder that the profile counts as the workspace. */
  readonly root: string;
  readonly config: Pick<FolderConfig, 'networkProxy' | 'environmentPolicy'>;
  /** Set only inside the sandbox: outside, `NODE_OPTIONS` or `PATH` could make Codex's launcher run project code. */
  readonly variables: Readonly<Record<string, string>>;
  readonly withheld: readonly string[];
}

interface OwnRights {
  readonly profile: PermissionProfile;
  /** Network access in addition to what the profile allows. */
  readonly reach: { readonly hosts: readonly string[] } | 'everything';
}

interface ProfileChoice {
  readonly id: string;
  readonly definitions: TomlTable;
  /** Absent to leave the proxy as it is configured. */
  readonly usesProxy?: boolean;
}

/** The invocation that runs the command in Codex's sandbox, with a private loopback where the system supports it. */
export function inSandbox(launch: LaunchSpec, sandboxed: SandboxedCommand & OwnRights): Invocation {
  const { root, profile, config } = sandboxed;
  const { network, usesProxy } = networkRules(sandboxed);
  const roots = process.platform === 'win32' ? { workspace_roots: { [root]: true } } : {};
  return sandboxInvocation(launch, sandboxed, {
    id: PROFILE,
    definitions: { [PROFILE]: withRules({ ...profile, network }, roots) },
    ...(config.networkProxy !== 'forbidden' && { usesProxy }),
  });
}

/** As `inSandbox`, but with exactly the rights of a profile that an administrator allows. */
export function inListedSandbox(
  launch: LaunchSpec,
  sandboxed: SandboxedCommand,
  { id, definitions }: ListedProfile,
): Invocation {
  if (id === undefined)
    throw new Error(`${ONLY_LISTED_PROFILES}, and none suits a check. Ask them to allow “${WORKSPACE}”.`);
  // There the working folder becomes the workspace, and the rules for the project's own files would miss them.
  if (process.platform === 'win32' && relative(sandboxed.root, sandboxed.cwd) !== '')
    throw new Error(
      `${ONLY_LISTED_PROFILES}, so it must start in the project’s folder. Remove its "workdir".`,
    );
  return sandboxInvocation(launch, sandboxed, { id, definitions });
}

function sandboxInvocation(
  { binary, home, env }: LaunchSpec,
  { command, cwd, root, config, variables, withheld }: SandboxedCommand,
  { id, definitions, usesProxy }: ProfileChoice,
): Invocation {
  const isWindows = process.platform === 'win32';
  const allVariables = { ...NO_STARTUP_FILES, ...variables };
  const overrides = {
    permissions: definitions,
    default_permissions: id,
    shell_environment_policy: environmentPolicy(config.environmentPolicy, withheld, allVariables),
  };
  const flags = [
    ...Object.entries(overrides).flatMap(([key, value]) => ['-c', `${key}=${inlineToml(value)}`]),
    ...(usesProxy === undefined ? [] : [usesProxy ? '--enable' : '--disable', 'network_proxy']),
    ...['--include-managed-config', '--permission-profile', id, '--cd', isWindows ? cwd : root],
  ];
  const relay = process.platform === 'linux' ? ['/bin/sh', '-c', THROUGH_PIPE, 'sh'] : [];
  const entry = isWindows ? [] : ['/bin/sh', '-c', (usesProxy ? WITH_PROXY : '') + IN_FOLDER, 'sh', cwd];
  return {
    command: [...relay, binary, 'sandbox', ...flags, '--', ...entry, ...command],
    cwd: home,
    env: { ...env, CODEX_HOME: home },
  };
}

function networkRules(sandboxed: SandboxedCommand & OwnRights): { network: TomlTable; usesProxy: boolean } {
  const { profile, reach, config } = sandboxed;
  const own = isTomlTable(profile.network) && profile.network.enabled === true ? profile.network : undefined;
  if (reach === 'everything' || (own && config.networkProxy !== 'on'))
    return { network: { enabled: true }, usesProxy: false };
  // On Windows we cannot check inside the sandbox that the proxy is active.
  if (config.networkProxy === 'forbidden' || (process.platform === 'win32' && !own))
    return { network: { enabled: false }, usesProxy: false };
  const domains = Object.fromEntries(reach.hosts.map((host) => [host, 'allow']));
  // The user's own rule for a host wins.
  const network = patchToml({ domains }, {}, { ...own, enabled: true, allow_local_binding: true });
  return { network, usesProxy: true };
}

/** A JSON string or number is valid TOML. */
function inlineToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(',')}]`;
  if (!isTomlTable(value)) return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)}=${inlineToml(inner)}`);
  return `{${pairs.join(',')}}`;
}
