import { DataFolder } from '../platform/files/data-folder';
import type { CodexOptions } from '../codex/setup/create-codex';
import { endpointSetting } from '../codex/setup/settings';
import type { OwnThreads } from './own-threads';
import { Servers } from './servers';

/** Opens no database: `own` is called only when Wheelhouse's own threads are needed. */
export function createServers(options: Omit<CodexOptions, 'dataFolder'>, own: () => OwnThreads): Servers {
  const { env, userHome, clientVersion, log, settings } = options;
  const listing = new DataFolder(env, userHome).servers;
  const attachedTo = endpointSetting(settings(), env);
  return new Servers({ env, userHome, clientVersion, log, listing, attachedTo, own });
}
