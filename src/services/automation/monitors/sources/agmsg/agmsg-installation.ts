import { existsSync, readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import { readJsonIfExists } from '../../../../platform/files/json-file';
import { InputError } from '../../../../platform/input-error';
import type { HostEnvironment } from '../monitor-source';

const SETTINGS = z.object({ storage: z.string('must be text').nullish() });
const ROSTER = z.object({
  agents: z.record(z.string(), z.unknown(), 'must be an object').default({}),
  drivers: z.object({ partition: z.string('must be text').nullish() }).nullish(),
});
const FILE_NAMES = { sqlite: 'messages.db', jsonl: 'events.jsonl' };

export interface AgmsgStore {
  readonly driver: keyof typeof FILE_NAMES;
  readonly path: string;
}

/** The user's agmsg installation. Its files are read on each use, since a team's store can change at any time. */
export class AgmsgInstallation {
  readonly root: string;
  private readonly storage: string;
  private readonly settingsFile: string;

  constructor(private readonly host: HostEnvironment) {
    const { env, userHome } = host;
    this.root = join(userHome, '.agents', 'skills', 'agmsg');
    this.storage = resolve(env.AGMSG_STORAGE_PATH || join(this.root, 'db'));
    this.settingsFile = resolve(env.AGMSG_CONFIG || join(userHome, '.agents', 'agmsg', 'config.json'));
  }

  teams(): string[] {
    const folder = join(this.root, 'teams');
    return existsSync(folder) ? readdirSync(folder).filter((team) => existsSync(this.rosterFile(team))) : [];
  }

  teamMembers(team: string): string[] {
    return Object.keys(readJsonIfExists(this.rosterFile(team), ROSTER)?.agents ?? {});
  }

  teamStore(team: string): AgmsgStore {
    const { env } = this.host;
    const driver =
      env.AGMSG_STORAGE_DRIVER || readJsonIfExists(this.settingsFile, SETTINGS)?.storage || 'sqlite';
    if (driver !== 'sqlite' && driver !== 'jsonl')
      throw new InputError(`agmsg uses the storage driver "${driver}". Wheelhouse reads sqlite and jsonl.`);
    const isPerTeam = readJsonIfExists(this.rosterFile(team), ROSTER)?.drivers?.partition === 'per-team';
    return { driver, path: join(isPerTeam ? this.teamFolder(team) : this.storage, FILE_NAMES[driver]) };
  }

  /** Every file that could hold the team's mail or change where it is stored. */
  filesToWatch(team: string): string[] {
    const stores = [this.storage, this.teamFolder(team)].flatMap((folder) =>
      Object.values(FILE_NAMES).map((name) => join(folder, name)),
    );
    return [...stores.flatMap(agmsgStoreFiles), this.rosterFile(team), this.settingsFile];
  }

  /** The environment that makes agmsg's scripts write to this store, or undefined if none does. */
  envForStore({ driver, path }: AgmsgStore, team: string): NodeJS.ProcessEnv | undefined {
    return [dirname(path), resolve(path, '../../..')]
      .map((folder) => ({ AGMSG_STORAGE_DRIVER: driver, AGMSG_STORAGE_PATH: folder }))
      .find((env) => new AgmsgInstallation({ ...this.host, env }).teamStore(team).path === path);
  }

  private teamFolder(team: string): string {
    return join(this.storage, 'teams', team);
  }

  private rosterFile(team: string): string {
    return join(this.root, 'teams', team, 'config.json');
  }
}

export function agmsgStoreAt(path: string): AgmsgStore {
  return { driver: /\.jsonl$/i.test(path) ? 'jsonl' : 'sqlite', path };
}

export function agmsgStoreFiles(path: string): string[] {
  return agmsgStoreAt(path).driver === 'sqlite' ? [path, `${path}-wal`] : [path];
}
