import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../../shared/errors';
import type { Setup } from '../../../shared/setup';
import { onAccountChange } from '../protocol/account';
import { readConfig } from '../protocol/config';
import type { Connection } from '../protocol/connection';
import { noticeOf, type FilePosition, type Notice } from '../protocol/notices';
import { checkSandbox, setUpWindowsSandbox, type WindowsSandboxMode } from '../protocol/sandbox';
import type { Seat } from '../protocol/seat';
import type { CodexServer, ServerStatus } from '../protocol/server';
import { Emitter, type Disposable } from '../../platform/events';
import type { Log } from '../../platform/log';
import { setupOf } from './banners';
import { configFile } from './config-file';
import { configError, isStarting, type Facts } from './facts';
import type { InstallState } from './install-banner';
import type { Launcher } from './launcher';
import type { SignIn } from './sign-in';

/** A normal start takes a few hundred ms, and should not flash a banner. */
const SLOW_START_MS = 3000;

export interface SetupParts {
  readonly server: CodexServer;
  readonly seat: Seat;
  readonly launcher: Launcher;
  readonly signIn: SignIn;
  readonly remote: boolean;
  readonly log: Log;
}

/** Checks each Codex that starts (configuration, login, sandbox, models) and publishes the resulting `Setup`. */
export class CodexSetup {
  private readonly changed = new Emitter<Setup>();
  /** The latest check of each fact, so that a late result of an earlier check is ignored. */
  private readonly asking = new Map<keyof Facts, unknown>();
  private readonly settling: (() => void)[] = [];
  private seat: Seat;
  private watchingAccount?: Disposable;
  private facts: Facts;
  private setup: Setup;
  private slowTimer?: NodeJS.Timeout;

  readonly onChange = this.changed.event;

  constructor(private readonly parts: SetupParts) {
    const { server, launcher, signIn, remote } = parts;
    const { platform } = process;
    this.seat = parts.seat;
    this.facts = {
      platform,
      remote,
      server: server.status,
      slow: false,
      signIn: signIn.current,
      notices: [],
    };
    this.setup = setupOf(this.facts);
    server.onStatus((status) => this.follow(status));
    server.onOpened((connection) => connection.onNotification((sent) => this.note(noticeOf(sent))));
    server.onConnected((connection) => this.inspect(connection));
    launcher.onNotice((notice) => this.note(notice));
    signIn.onChange((state) => this.update({ signIn: state }));
  }

  get current(): Setup {
    return this.setup;
  }

  /** The position of the configuration error or warning, or else the configuration file itself. */
  get configPosition(): FilePosition {
    const notice = configError(this.facts) ?? this.facts.notices.find(({ position }) => position);
    return notice?.position ?? { path: configFile(this.parts.launcher.home) };
  }

  start(): void {
    // A failure arrives as a status, and becomes a banner.
    this.parts.server.connection().catch(() => undefined);
  }

  /** Starts Codex, and resolves once it is ready or a banner says why not. */
  async settled(): Promise<Setup> {
    this.start();
    if (isStarting(this.facts)) await new Promise<void>((resolve) => this.settling.push(resolve));
    return this.setup;
  }

  /** Call this just before `server` switches to this account's server. */
  use(seat: Seat): void {
    this.seat = seat;
    this.asking.clear();
    this.update({ switched: true, catalog: undefined, account: undefined });
  }

  async refreshModels(): Promise<void> {
    if (this.facts.server.state === 'connected') await this.learn('catalog', this.seat.models.refresh());
  }

  /** The warnings stay hidden until Codex next starts. */
  dismissWarnings(): void {
    this.update({
      notices: this.facts.notices.filter(({ kind }) => kind === 'brokenConfig'),
      sandbox: undefined,
    });
  }

  async keepPrivateHome(): Promise<void> {
    await this.parts.launcher.followed?.decline();
    this.update({ offeredHome: undefined });
  }

  showChoice(hasChoice: boolean): void {
    this.update({ hasChoice });
  }

  showInstall(install: InstallState | undefined): void {
    this.update({ install });
  }

  /** Resolves with whether it worked. Codex uses the sandbox from its next start. */
  async setUpSandbox(mode: WindowsSandboxMode): Promise<boolean> {
    const connection = await this.parts.server.connection();
    this.update({ sandbox: { state: 'settingUp' } });
    await this.learn('sandbox', setUpWindowsSandbox(connection, mode));
    return this.facts.sandbox?.state === 'working';
  }

  private follow(server: ServerStatus): void {
    if (server.state === 'connected') return this.update({ server });
    this.asking.clear();
    this.watchingAccount?.dispose();
    clearTimeout(this.slowTimer);
    if (server.state === 'starting')
      this.slowTimer = setTimeout(() => this.update({ slow: true }), SLOW_START_MS);
    // The catalog stays, so that the pickers do not empty during a restart.
    this.update({
      server,
      slow: false,
      notices: [],
      config: undefined,
      account: undefined,
      sandbox: undefined,
      install: this.facts.install?.state === 'working' ? this.facts.install : undefined,
    });
  }

  private inspect(connection: Connection): void {
    void this.learn('config', readConfig(connection));
    this.inspectAccount(connection);
    this.watchingAccount = onAccountChange(connection, () => this.inspectAccount(connection));
    void this.learn('sandbox', checkSandbox(connection));
    const { followed } = this.parts.launcher;
    this.update({ offeredHome: followed?.isOffered && !connection.isShared ? followed.path : undefined });
  }

  private inspectAccount(connection: Connection): void {
    const account = this.seat.readAccount(connection).catch((error: unknown) => {
      if (!connection.isOpen) throw error;
      return { error: messageOf(error) };
    });
    void this.learn('account', account);
    // Which models there are depends on who is signed in.
    void this.refreshModels();
  }

  private async learn<K extends keyof Facts>(fact: K, answer: Promise<Facts[K]>): Promise<void> {
    this.asking.set(fact, answer);
    try {
      const value = await answer;
      if (this.asking.get(fact) === answer) this.update({ [fact]: value });
    } catch (error) {
      if (this.asking.get(fact) === answer)
        this.parts.log.warn(`Could not check ${fact}: ${messageOf(error)}`);
    }
  }

  private note(notice: Notice | undefined): void {
    if (!notice || this.facts.notices.some(({ text }) => text === notice.text)) return;
    this.parts.log.warn(notice.text);
    if (notice.kind !== 'remark') this.update({ notices: [...this.facts.notices, notice] });
  }

  private update(change: Partial<Facts>): void {
    this.facts = { ...this.facts, ...change };
    if (!isStarting(this.facts)) this.settling.splice(0).forEach((resolve) => resolve());
    const setup = setupOf(this.facts);
    if (isDeepStrictEqual(setup, this.setup)) return;
    this.setup = setup;
    this.changed.fire(setup);
  }
}
