import { ActiveServer } from '../protocol/active-server';
import { DatabaseHold } from '../protocol/database-hold';
import type { Launch } from '../protocol/launch';
import type { Notice } from '../protocol/notices';
import { Policies, type PolicyParts } from '../protocol/policies';
import { Seat } from '../protocol/seat';
import { Supervisor, type CodexServer, type Link } from '../protocol/server';
import { accessTo } from '../protocol/server-list';
import { connectSocket } from '../protocol/socket';
import { spawnAppServer } from '../protocol/stdio';
import { DataFolder } from '../../platform/files/data-folder';
import { isInside } from '../../platform/files/paths';
import { relinkHome } from '../../platform/files/private-files';
import { CodexSetup } from './codex-setup';
import { Launcher, type LauncherOptions } from './launcher';
import { endpointSetting } from './settings';
import { SignIn } from './sign-in';

export type { CodexSettings } from './settings';

export interface CodexOptions extends LauncherOptions {
  readonly clientVersion: string;
  readonly trustedAs?: PolicyParts['trustedAs'];
}

export interface Codex {
  readonly home: string;
  /** The active account's server. `setup` also describes the active account. */
  readonly server: CodexServer;
  readonly setup: CodexSetup;
  /** The default account's server. `signIn` applies to this account. */
  readonly ordinary: Seat;
  /** Whether we connect to a configured endpoint instead of starting a server. */
  readonly isAttached: boolean;
  readonly signIn: SignIn;
  /** The user's own Codex home, from which the private one is synced. Absent if the user configured a home. */
  readonly followedHome?: string;
  /** Syncs the home from the user's own. Resolves with notices about what could not be applied. */
  readonly prepareHome: () => Promise<Notice[]>;
  readonly policies: Policies;
  /** Finds and verifies the binary, for running Codex without a server. */
  readonly launch: () => Promise<Launch>;
  /** The version of the managed install that `server` runs. Undefined for any other binary. */
  managedVersion(): string | undefined;
  /** Registers an additional account's server. Call this before its first start. */
  add(seat: Seat): void;
  use(seat: Seat): void;
  /** Ends every account's process and starts the active one's, so that all get the same program and settings. */
  restart(): Promise<void>;
  dispose(): Promise<void>;
}

/** Nothing is written or spawned before the server's first use. */
export function createCodex(
  options: CodexOptions,
  adjust = (launch: Launch) => Promise.resolve(launch),
): Codex {
  const { clientVersion, log, settings } = options;
  const launcher = new Launcher(options);
  const { home } = launcher;
  const launch = (): Promise<Launch> => launcher.prepare().then(adjust);
  const endpoint = endpointSetting(settings(), options.env);
  // The launch is prepared for every start, so that a restart picks up new settings.
  const open = async (): Promise<Link> =>
    endpoint
      ? connectSocket(accessTo(DataFolder.serversIn(options.dataFolder), endpoint))
      : spawnAppServer(await launch(), log);
  const followedHome = launcher.followed?.path;
  const prepareHome = (): Promise<Notice[]> => launcher.prepareHome();
  const policies = new Policies({ ...options, home, followedHome, prepareHome });
  const ordinary = new Seat(new Supervisor(open, clientVersion, log), true, policies, log);
  const server = new ActiveServer(ordinary.server);
  const signIn = new SignIn(ordinary.server, log, () => relinkHome(home));
  const remote = settings().remote ?? false;
  const setup = new CodexSetup({ server, seat: ordinary, launcher, signIn, remote, log });
  const seats = new Map<Seat, string | undefined>();
  let active = ordinary;
  const isOurs = !endpoint && isInside(options.dataFolder, home);
  const databases = process.platform === 'linux' && isOurs ? new DatabaseHold(home) : undefined;
  function add(seat: Seat): void {
    seat.server.onOpened(() => databases?.begin());
    seats.set(seat, undefined);
    seat.server.onOpened(() => seats.set(seat, endpoint ? undefined : launcher.managedVersion));
  }
  add(ordinary);
  return {
    home,
    server,
    setup,
    ordinary,
    isAttached: endpoint !== undefined,
    signIn,
    followedHome,
    prepareHome,
    policies,
    launch,
    managedVersion: () => seats.get(active),
    add,
    use(seat) {
      const left = active.server;
      active = seat;
      setup.use(seat);
      server.use(seat.server);
      // Reset a failed server so that its next use retries: no banner offers to reconnect an inactive account.
      if (left.status.state === 'failed') left.rest();
    },
    restart() {
      for (const seat of seats.keys()) if (seat !== active) seat.server.rest();
      return server.reconnect();
    },
    dispose: () => ordinary.server.dispose().finally(() => databases?.dispose()),
  };
}
