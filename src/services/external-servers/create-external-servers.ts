import { endpointSetting, type CodexOptions } from '../codex/setup';
import { DataFolder } from '../platform/files/data-folder';
import { ExternalServers } from './external-servers';
import type { OwnThreads } from './own-threads';

/** Opens no database: `own` is called only when Wheelhouse's own threads are needed. */
export function createExternalServers(
  options: Omit<CodexOptions, 'dataFolder'>,
  own: () => OwnThreads,
): ExternalServers {
  const { env, userHome, clientVersion, log, settings } = options;
  const listFolder = new DataFolder(env, userHome).servers;
  const attachedTo = endpointSetting(settings(), env);
  return new ExternalServers({ env, userHome, clientVersion, log, listFolder, attachedTo, own });
}
