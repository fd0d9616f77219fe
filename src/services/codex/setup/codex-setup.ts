import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../../shared/errors';
import type { Setup } from '../../../shared/setup';
import { Emitter, type Disposable } from '../../platform/events';
import type { FromPlatform } from '../../platform/platform';
import {
  checkSandbox,
  onAccountChange,
  readConfig,
  setUpWindowsSandbox,
  toCodexNotice,
  type AccountServer,
  type CodexNotice,
  type CodexServer,
  type Connection,
  type FilePosition,
  type ServerStatus,
  type WindowsSandboxMode,
} from '../protocol';
import { toSetup } from './banners';
import type { CodexLauncher } from './codex-launcher';
import { configFile } from './config-file';
import type { InstallState } from './install-banner';
import { configError, isStarting, type SetupFacts } from './setup-facts';
import type { SignInFlow } from './sign-in-flow';

/** A normal start takes a few hundred ms, and should not flash a banner. */
const SLOW_START_MS = 3000;

export interface CodexSetupParts extends FromPlatform<'log'> {
  readonly server: CodexServer;
  readonly accountServer: AccountServer;
  readonly launcher: CodexLauncher;
  readonly signIn: SignInFlow;
  readonly remote: boolean;
}

/** Checks each Codex that starts (configuration, login, sandbox, models) and publishes the resulting `Setup`. */
export class CodexSetup {
  private readonly changed = new Emitter<Setup>();
  /** The latest check of each fact, so that a late result of an earlier check is ignored. */
  private readonly pendingChecks = new Map<keyof SetupFacts, unknown>();
  private readonly settleWaiters: (() => void)[] = [];
  private accountServer: AccountServer;
  private accountListener?: Disposable;
  private facts: SetupFacts;
  private setup: Setup;
  private slowTimer?: NodeJS.Timeout;

  readonly onChange = this.changed.event;

  constructor(private readonly parts: CodexSetupParts) {
    const { server, launcher, signIn, remote } = parts;
    const { platform } = process;
    const { status } = server;
    this.accountServer = parts.accountServer;
    this.facts = { platform, remote, server: status, slow: false, signIn: signIn.current, notices: [] };
    this.setup = toSetup(this.facts);
    server.onStatus((status) => this.onServerStatus(status));
    server.onOpened((connection) => connection.onNotification((sent) => this.addNotice(toCodexNotice(sent))));
    server.onConnected((connection) => this.inspect(connection));
    launcher.onNotice((notice) => this.addNotice(notice));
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
    if (isStarting(this.facts)) await new Promise<void>((resolve) => this.settleWaiters.push(resolve));
    return this.setup;
  }

  /** Call this just before `server` switches to this account's server. */
  use(accountServer: AccountServer): void {
    this.accountServer = accountServer;
    this.pendingChecks.clear();
    this.update({ switched: true, catalog: undefined, account: undefined });
  }

  async refreshModels(): Promise<void> {
    if (this.facts.server.state === 'connected')
      await this.track('catalog', this.accountServer.models.refresh());
  }

  /** The warnings stay hidden until Codex next starts. */
  dismissWarnings(): void {
    const notices = this.facts.notices.filter(({ kind }) => kind === 'brokenConfig');
    this.update({ notices, sandbox: undefined });
  }

  async keepPrivateHome(): Promise<void> {
    await this.parts.launcher.sourceHome?.decline();
    this.update({ offeredHome: undefined });
  }

  setMultipleAccounts(hasMultipleAccounts: boolean): void {
    this.update({ hasMultipleAccounts });
  }

  showInstall(install: InstallState | undefined): void {
    this.update({ install });
  }

  /** Resolves with whether it worked. Codex uses the sandbox from its next start. */
  async setUpSandbox(mode: WindowsSandboxMode): Promise<boolean> {
    const connection = await this.parts.server.connection();
    this.update({ sandbox: { state: 'settingUp' } });
    await this.track('sandbox', setUpWindowsSandbox(connection, mode));
    return this.facts.sandbox?.state === 'working';
  }

  private onServerStatus(server: ServerStatus): void {
    if (server.state === 'connected') return this.update({ server });
    this.pendingChecks.clear();
    this.accountListener?.dispose();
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
    void this.track('config', readConfig(connection));
    this.inspectAccount(connection);
    this.accountListener = onAccountChange(connection, () => this.inspectAccount(connection));
    void this.track('sandbox', checkSandbox(connection));
    const { sourceHome } = this.parts.launcher;
    this.update({ offeredHome: sourceHome?.isOffered && !connection.isShared ? sourceHome.path : undefined });
  }

  private inspectAccount(connection: Connection): void {
    const account = this.accountServer.readAccount(connection).catch((error: unknown) => {
      if (!connection.isOpen) throw error;
      return { error: messageOf(error) };
    });
    void this.track('account', account);
    // Which models there are depends on who is signed in.
    void this.refreshModels();
  }

  private async track<K extends keyof SetupFacts>(fact: K, answer: Promise<SetupFacts[K]>): Promise<void> {
    this.pendingChecks.set(fact, answer);
    try {
      const value = await answer;
      if (this.pendingChecks.get(fact) === answer) this.update({ [fact]: value });
    } catch (error) {
      if (this.pendingChecks.get(fact) === answer)
        this.parts.log.warn(`Could not check ${fact}: ${messageOf(error)}`);
    }
  }

  private addNotice(notice: CodexNotice | undefined): void {
    if (!notice || this.facts.notices.some(({ text }) => text === notice.text)) return;
    this.parts.log.warn(notice.text);
    if (notice.kind !== 'remark') this.update({ notices: [...this.facts.notices, notice] });
  }

  private update(change: Partial<SetupFacts>): void {
    this.facts = { ...this.facts, ...change };
    if (!isStarting(this.facts)) this.settleWaiters.splice(0).forEach((resolve) => resolve());
    const setup = toSetup(this.facts);
    if (isDeepStrictEqual(setup, this.setup)) return;
    this.setup = setup;
    this.changed.fire(setup);
  }
}
