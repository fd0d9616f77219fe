import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'smol-toml';
import { DEFAULT_ACCOUNT } from '../../shared/accounts';
import type { Connection } from '../codex/connection';
import type { Launch } from '../codex/launch';
import { Supervisor } from '../codex/server';
import { spawnAppServer } from '../codex/stdio';
import type { Log } from '../log';
import { Serial } from '../serial';
import { configFile } from '../setup/home';
import type { Leases } from '../store/leases';
import { loginProvider, readHomeConfig } from './home-config';

const LEASE_RETRY_MS = 100;

/** What says where and how to sign in. */
const LOGIN_SETTINGS = [
  'chatgpt_base_url',
  'openai_base_url',
  'cli_auth_credentials_store',
  'forced_login_method',
  'forced_chatgpt_workspace_id',
  'analytics',
];

export interface LoginsParts {
  /** Holds a folder for each account. */
  readonly folder: string;
  readonly launch: () => Promise<Launch>;
  readonly leases: Leases;
  readonly clientVersion: string;
  readonly log: Log;
}

/** Each further ChatGPT login has a Codex home of its own. Only a short-lived Codex there reads or renews it. */
export class Logins {
  private readonly running = new Set<Supervisor>();
  private readonly queues = new Map<string, Serial>();
  private disposed = false;

  constructor(private readonly parts: LoginsParts) {}

  folderOf(id: string): string {
    return join(this.parts.folder, id);
  }

  /** One at a time across all processes, because a refresh token works only once. */
  visit<T>(id: string, work: (connection: Connection) => Promise<T>): Promise<T> {
    const { leases } = this.parts;
    const lease = `login:${id}`;
    const queue = this.queues.get(id) ?? new Serial();
    this.queues.set(id, queue);
    return queue.run(async () => {
      while (await leases.acquire(lease)) await sleep(LEASE_RETRY_MS);
      try {
        return await this.run(id, work);
      } finally {
        leases.release(lease);
      }
    });
  }

  /** Without waiting for others: for a sign-in, which takes as long as the user does. */
  async run<T>(id: string, work: (connection: Connection) => Promise<T>): Promise<T> {
    const { clientVersion, log } = this.parts;
    if (this.disposed) throw new Error('Codex has been shut down.');
    const server = new Supervisor(
      async () => spawnAppServer(await this.prepare(id), log),
      clientVersion,
      log,
    );
    this.running.add(server);
    try {
      return await work(await server.connection());
    } finally {
      await server.dispose();
      this.running.delete(server);
    }
  }

  async remove(id: string): Promise<void> {
    await rm(this.folderOf(id), { recursive: true, force: true, maxRetries: 3 });
  }

  async dispose(): Promise<void> {
    this.disposed = true;
    await Promise.all([...this.running].map((server) => server.dispose()));
    await Promise.all([...this.queues.values()].map((queue) => queue.run(() => Promise.resolve())));
  }

  private async prepare(id: string): Promise<Launch> {
    const launch = await this.parts.launch();
    if (id === DEFAULT_ACCOUNT) return launch;
    const shared = await readHomeConfig(launch.home);
    const provider = loginProvider(shared);
    const config = {
      ...Object.fromEntries(LOGIN_SETTINGS.map((key) => [key, shared[key]])),
      model_provider: provider,
      model_providers: { [provider]: shared.model_providers[provider] },
      features: { plugins: false, remote_plugin: false, apps: false },
    };
    const home = this.folderOf(id);
    await mkdir(home, { recursive: true, mode: 0o700 });
    await writeFile(configFile(home), stringify(config), { mode: 0o600 });
    return { ...launch, home, env: { ...launch.env, CODEX_SQLITE_HOME: undefined } };
  }
}
