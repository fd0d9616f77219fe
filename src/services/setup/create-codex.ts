import { ActiveServer } from '../codex/active-server';
import type { Launch } from '../codex/launch';
import { Seat } from '../codex/seat';
import { Supervisor, type CodexServer, type Link } from '../codex/server';
import { connectSocket } from '../codex/socket';
import { spawnAppServer } from '../codex/stdio';
import { CodexSetup } from './codex-setup';
import { Launcher, type LauncherOptions } from './launcher';
import { PersonalFiles } from './personal-files';
import { endpointSetting } from './settings';
import { SignIn } from './sign-in';

export type { CodexSettings } from './settings';

export interface CodexOptions extends LauncherOptions {
  readonly clientVersion: string;
}

export interface Codex {
  readonly home: string;
  /** The active account's. So is what `setup` says. */
  readonly server: CodexServer;
  readonly setup: CodexSetup;
  /** Codex's ordinary login, which `signIn` concerns. */
  readonly ordinary: Seat;
  /** Someone else runs the server. */
  readonly isAttached: boolean;
  readonly signIn: SignIn;
  /** Absent when the user chose the home. */
  readonly personalFiles?: PersonalFiles;
  /** Finds and proves the program, for running it without a server. */
  readonly launch: () => Promise<Launch>;
  /** The version of the managed install that `server` runs. Nothing for any other program. */
  managedVersion(): string | undefined;
  /** Makes a further account's process known, before its first start. */
  add(seat: Seat): void;
  /** Makes another account the active one. */
  use(seat: Seat): void;
  /** Ends every account's process and starts the active one's, so that all get the same program and settings. */
  restart(): Promise<void>;
  dispose(): Promise<void>;
}

/** Only wires. Nothing is written or spawned before the server's first use. */
export function createCodex(
  options: CodexOptions,
  adjust = (launch: Launch) => Promise.resolve(launch),
): Codex {
  const { clientVersion, log, settings } = options;
  const launcher = new Launcher(options);
  const { home, source } = launcher;
  const launch = (): Promise<Launch> => launcher.prepare().then(adjust);
  const endpoint = endpointSetting(settings(), options.env);
  // Prepared for every start, so that a restart picks up new settings.
  const open = async (): Promise<Link> =>
    endpoint ? connectSocket(endpoint) : spawnAppServer(await launch(), log);
  const ordinary = new Seat(new Supervisor(open, clientVersion, log), true, log);
  const server = new ActiveServer(ordinary.server);
  const signIn = new SignIn(ordinary.server, log);
  const personalFiles = source ? new PersonalFiles(source, home, server) : undefined;
  const remote = settings().remote ?? false;
  const setup = new CodexSetup({ server, seat: ordinary, launcher, signIn, personalFiles, remote, log });
  /** Each seat, with the managed version that it last started. */
  const seats = new Map<Seat, string | undefined>();
  let active = ordinary;
  function add(seat: Seat): void {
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
    personalFiles,
    launch,
    managedVersion: () => seats.get(active),
    add,
    use(seat) {
      const left = active.server;
      active = seat;
      setup.use(seat);
      server.use(seat.server);
      // No banner offers to reconnect it any more, so its next use must try again.
      if (left.status.state === 'failed') left.rest();
    },
    restart() {
      for (const seat of seats.keys()) if (seat !== active) seat.server.rest();
      return server.reconnect();
    },
    dispose: () => ordinary.server.dispose(),
  };
}
