import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { DEFAULT_ACCOUNT } from '../../../shared/accounts';
import type { Connection } from '../protocol/connection';
import type { Launch } from '../protocol/launch';
import { Supervisor } from '../protocol/server';
import { spawnAppServer } from '../protocol/stdio';
import type { Log } from '../../platform/log';
import { relinkHome } from '../../platform/files/private-files';
import { configFile } from '../setup/config-file';
import { emptyHome, linkAccountFiles, shareHome } from './account-home';
import { loginProvider, readHomeConfig } from './home-config';

const BARE = { 'features.plugins': false, 'features.remote_plugin': false, 'features.apps': false };

export interface LoginsParts {
  /** Holds a folder for each account. */
  readonly folder: string;
  readonly home: string;
  readonly launch: () => Promise<Launch>;
  readonly clientVersion: string;
  readonly log: Log;
}

/** Gives each additional account its own Codex home, so that no login can overwrite another. */
export class Logins {
  private readonly running = new Set<Supervisor>();
  private disposed = false;

  constructor(private readonly parts: LoginsParts) {}

  folderOf(id: string): string {
    return join(this.parts.folder, id);
  }

  /** The launch for the account's home, which shares the main home's history and settings. */
  async launchOf(id: string): Promise<Launch> {
    const launch = await this.parts.launch();
    if (id === DEFAULT_ACCOUNT) return launch;
    shareHome(launch.home, this.folderOf(id));
    return {
      ...launch,
      home: this.folderOf(id),
      env: { ...launch.env, CODEX_SQLITE_HOME: launch.env.CODEX_SQLITE_HOME || launch.home },
      overrides: { ...launch.overrides, model_provider: loginProvider(await readHomeConfig(launch.home)) },
    };
  }

  hasHome(id: string): boolean {
    return existsSync(configFile(this.folderOf(id)));
  }

  /** Syncs settings both ways between the main home and the account's home, if it has one. */
  share(id: string): void {
    if (this.hasHome(id)) shareHome(this.parts.home, this.folderOf(id));
  }

  /** Runs `work` on a temporary app-server for the account: to sign in, sign out or read the quota. */
  async run<T>(id: string, work: (connection: Connection) => Promise<T>): Promise<T> {
    const { clientVersion, log } = this.parts;
    if (this.disposed) throw new Error('Codex has been shut down.');
    const open = async (): Promise<ReturnType<typeof spawnAppServer>> => {
      const launch = await this.launchOf(id);
      return spawnAppServer({ ...launch, overrides: { ...launch.overrides, ...BARE } }, log);
    };
    const server = new Supervisor(open, clientVersion, log);
    this.running.add(server);
    try {
      return await work(await server.connection());
    } finally {
      await server.dispose();
      this.running.delete(server);
      if (id === DEFAULT_ACCOUNT) relinkHome(this.parts.home);
      else if (this.hasHome(id)) linkAccountFiles(this.folderOf(id));
    }
  }

  remove(id: string): Promise<void> {
    return emptyHome(this.folderOf(id));
  }

  /** Deletes the whole home, history links included, of an account whose first sign-in did not finish. */
  async discard(id: string): Promise<void> {
    await this.remove(id);
    await rm(this.folderOf(id), { recursive: true, force: true, maxRetries: 3 });
  }

  async dispose(): Promise<void> {
    this.disposed = true;
    await Promise.all([...this.running].map((server) => server.dispose()));
  }
}
