import type { SettingsReader } from '../../shared/settings';
import type { Database } from './database/database';
import type { DataFolder } from './files/data-folder';
import type { Git } from './git/git';
import type { Log } from './log';
import type { Leases } from './peers/leases';
import type { Peers } from './peers/peers';

interface Platform {
  /** How other processes name this one. */
  readonly label: string;
  readonly env: NodeJS.ProcessEnv;
  readonly userHome: string;
  readonly log: Log;
  readonly readSettings: SettingsReader;
  readonly data: DataFolder;
  readonly database: Database;
  readonly git: Git;
  readonly peers: Peers;
  readonly leases: Leases;
}

/** What a feature uses of the platform, by name. */
export type FromPlatform<Name extends keyof Platform> = Pick<Platform, Name>;
