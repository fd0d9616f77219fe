import { DEFAULT_ACCOUNT } from '../../../shared/accounts';
import { Emitter } from '../../platform/events';
import type { FromPlatform } from '../../platform/platform';
import { AccountServer, ServerSupervisor, spawnAppServer, type Connection } from '../protocol';
import type { Codex } from '../setup';
import type { AccountHomes } from './account-homes';
import type { AccountRegistry } from './account-registry';
import type { AccountRecord } from './account-store';
import type { CredentialProvider } from './credential-provider';

/** Long enough for pending requests to finish, and for a quick switch back to need no restart. */
const IDLE_MS = 30_000;

export interface AccountServerPoolParts extends FromPlatform<'log'> {
  readonly codex: Codex;
  readonly registry: AccountRegistry;
  readonly credentials: CredentialProvider;
  readonly homes: AccountHomes;
  readonly clientVersion: string;
  readonly accountIdleMs?: number;
}

/** One app-server per account in use. An edited account gets a new one, so that running turns are not broken. */
export class AccountServerPool {
  /** Each server, with its account's record at the time the server was created. */
  private readonly records = new Map<AccountServer, AccountRecord>();
  private readonly connected = new Emitter<{ id: string; connection: Connection }>();
  private active: AccountServer;
  private idleTimer?: NodeJS.Timeout;
  private disposed = false;

  readonly onConnected = this.connected.event;

  constructor(private readonly parts: AccountServerPoolParts) {
    this.active = parts.codex.defaultServer;
    this.add(this.active, parts.registry.require(DEFAULT_ACCOUNT));
    parts.registry.onChange(() => this.applyChoice());
    this.applyChoice();
  }

  /** Does not start the server's process. */
  get(id: string): AccountServer {
    const record = this.parts.registry.require(id);
    const isCurrent = (made: AccountRecord): boolean => made.id === id && made.revision === record.revision;
    return [...this.records].find(([, made]) => isCurrent(made))?.[0] ?? this.create(record);
  }

  /** Like `get`, but restarts the idle timer, so that the server keeps running while a thread is loaded. */
  reserve(id: string): AccountServer {
    const accountServer = this.get(id);
    this.scheduleIdleStop();
    return accountServer;
  }

  /** Falls back to the original record if the account has since been removed. */
  accountFor(accountServer: AccountServer): AccountRecord | undefined {
    const made = this.records.get(accountServer);
    return made && (this.parts.registry.find(made.id) ?? made);
  }

  async dispose(): Promise<void> {
    this.disposed = true;
    clearTimeout(this.idleTimer);
    await Promise.all([...this.records.keys()].map(({ server }) => server.dispose()));
  }

  private applyChoice(): void {
    this.parts.codex.setup.setMultipleAccounts(this.parts.registry.records.length > 1);
    const accountServer = this.disposed ? this.active : this.get(this.parts.registry.choice.activeId);
    if (accountServer === this.active) return;
    this.active = accountServer;
    this.parts.codex.use(accountServer);
    this.scheduleIdleStop();
  }

  private create(record: AccountRecord): AccountServer {
    const { codex, credentials, homes, clientVersion, log } = this.parts;
    const policies = codex.policies.withHomeSync(() => homes.syncSettings(record.id));
    if (this.disposed) throw new Error('Codex has been shut down.');
    const authenticate = async (connection: Connection): Promise<void> => {
      const current = this.accountFor(accountServer) ?? record;
      accountServer.unavailable = await credentials.authenticate(current, connection);
    };
    const server = new ServerSupervisor(
      async () => spawnAppServer({ ...(await credentials.launchFor(record)), authenticate }, log),
      clientVersion,
      log,
    );
    const accountServer: AccountServer = new AccountServer(server, false, policies, log);
    codex.add(accountServer);
    this.add(accountServer, record);
    return accountServer;
  }

  private add(accountServer: AccountServer, record: AccountRecord): void {
    this.records.set(accountServer, record);
    accountServer.threads.onUnloaded(() => this.scheduleIdleStop());
    accountServer.server.onConnected((connection) => {
      this.scheduleIdleStop();
      this.connected.fire({ id: record.id, connection });
    });
  }

  private scheduleIdleStop(): void {
    if (this.records.size === 1 || this.disposed) return;
    clearTimeout(this.idleTimer);
    this.idleTimer = setTimeout(() => this.stopIdle(), this.parts.accountIdleMs ?? IDLE_MS).unref();
  }

  private stopIdle(): void {
    const { defaultServer, signIn } = this.parts.codex;

    for (const accountServer of this.records.keys()) {
      const isUsed =
        accountServer === this.active ||
        accountServer.threads.anyLoaded ||
        (accountServer === defaultServer && signIn.isInProgress);
      if (!isUsed && accountServer.server.status.state === 'connected') accountServer.server.stop();
    }
  }
}
