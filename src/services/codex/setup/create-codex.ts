import { DataFolder } from '../../platform/files/data-folder';
import { isInside } from '../../platform/files/paths';
import { relinkHome } from '../../platform/files/private-files';
import {
  AccountServer,
  ActiveServer,
  connectSocket,
  DatabaseKeepAlive,
  PolicyResolver,
  resolveServerTarget,
  ServerSupervisor,
  spawnAppServer,
  type CodexNotice,
  type CodexServer,
  type LaunchSpec,
  type PolicyResolverParts,
  type ServerLink,
} from '../protocol';
import { CodexLauncher, type LauncherOptions } from './codex-launcher';
import { endpointSetting } from './codex-settings';
import { CodexSetup } from './codex-setup';
import { SignInFlow } from './sign-in-flow';

export type { CodexSettings } from './codex-settings';

export interface CodexOptions extends LauncherOptions {
  readonly clientVersion: string;
  readonly trustedAs?: PolicyResolverParts['trustedAs'];
  readonly variablesIn?: PolicyResolverParts['variablesIn'];
}

type LaunchFilter = (launch: LaunchSpec) => Promise<LaunchSpec>;

export interface Codex {
  readonly home: string;
  /** The active account's server. `setup` also describes the active account. */
  readonly server: CodexServer;
  readonly setup: CodexSetup;
  /** The default account's server. `signIn` applies to this account. */
  readonly defaultServer: AccountServer;
  /** Whether we connect to a configured endpoint instead of starting a server. */
  readonly isAttached: boolean;
  readonly signIn: SignInFlow;
  /** The user's own Codex home, from which the private one is synced. Absent if the user configured a home. */
  readonly sourceHome?: string;
  /** Syncs the home from the user's own. Resolves with notices about what could not be applied. */
  readonly prepareHome: () => Promise<CodexNotice[]>;
  readonly policies: PolicyResolver;
  /** Finds and verifies the binary, for running Codex without a server. */
  readonly launch: () => Promise<LaunchSpec>;
  /** Every launch passes through it. The accounts use it to keep providers' keys out of the environment. */
  filterLaunches(filter: LaunchFilter): void;
  /** The version of the managed install that `server` runs. Undefined for any other binary. */
  managedVersion(): string | undefined;
  /** Registers an additional account's server. Call this before its first start. */
  add(accountServer: AccountServer): void;
  use(accountServer: AccountServer): void;
  /** Ends every account's process and starts the active one's, so that all get the same program and settings. */
  restart(): Promise<void>;
  dispose(): Promise<void>;
}

/** Nothing is written or spawned before the server's first use. */
export function createCodex(options: CodexOptions): Codex {
  const { clientVersion, log, settings } = options;
  const launcher = new CodexLauncher(options);
  const { home } = launcher;
  let filter: LaunchFilter | undefined;
  const launch = (): Promise<LaunchSpec> => launcher.prepare().then((spec) => filter?.(spec) ?? spec);
  const endpoint = endpointSetting(settings(), options.env);
  // The launch is prepared for every start, so that a restart picks up new settings.
  const open = async (): Promise<ServerLink> =>
    endpoint
      ? connectSocket(resolveServerTarget(DataFolder.serversIn(options.dataFolder), endpoint))
      : spawnAppServer(await launch(), log);
  const sourceHome = launcher.sourceHome?.path;
  const prepareHome = (): Promise<CodexNotice[]> => launcher.prepareHome();
  const policies = new PolicyResolver({ ...options, home, sourceHome, prepareHome });
  const supervisor = new ServerSupervisor(open, clientVersion, log);
  const defaultServer = new AccountServer(supervisor, true, policies, log);
  const server = new ActiveServer(supervisor);
  const signIn = new SignInFlow(supervisor, log, () => relinkHome(home));
  const remote = settings().remote ?? false;
  const setup = new CodexSetup({ server, accountServer: defaultServer, launcher, signIn, remote, log });
  const versions = new Map<AccountServer, string | undefined>();
  let active = defaultServer;
  const isOurs = !endpoint && isInside(options.dataFolder, home);
  const databases = process.platform === 'linux' && isOurs ? new DatabaseKeepAlive(home) : undefined;
  function add(accountServer: AccountServer): void {
    accountServer.server.onOpened(() => databases?.start());
    versions.set(accountServer, undefined);
    accountServer.server.onOpened(() =>
      versions.set(accountServer, endpoint ? undefined : launcher.managedVersion),
    );
  }
  add(defaultServer);
  return {
    home,
    server,
    setup,
    defaultServer,
    isAttached: endpoint !== undefined,
    signIn,
    sourceHome,
    prepareHome,
    policies,
    launch,
    filterLaunches: (given) => void (filter = given),
    managedVersion: () => versions.get(active),
    add,
    use(accountServer) {
      const previous = active.server;
      active = accountServer;
      setup.use(accountServer);
      server.use(accountServer.server);
      // Reset a failed server so that its next use retries: no banner offers to reconnect an inactive account.
      if (previous.status.state === 'failed') previous.stop();
    },
    restart() {
      for (const accountServer of versions.keys()) if (accountServer !== active) accountServer.server.stop();
      return server.reconnect();
    },
    dispose: () => supervisor.dispose().finally(() => databases?.dispose()),
  };
}
