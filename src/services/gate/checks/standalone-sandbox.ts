import { version } from '../../../../package.json';
import { listedProfile, readFolderConfig, withTemporaryServer, type LaunchSpec } from '../../codex/protocol';
import type { Log } from '../../platform/log';
import type { CheckSandbox } from './check-sandbox';
import { defaultProfileOf } from './read-limits';

/** If the server fails, the error that it throws has the cause. */
const NO_LOG: Log = { info() {}, warn() {}, error() {} };

/** For checks that ask for the sandbox where no agent works. Codex resolves its configuration for `folder`. */
export async function standaloneSandbox(
  launch: LaunchSpec,
  dataFolder: string,
  folder: string,
): Promise<CheckSandbox> {
  const { home, sourceHome, configFault } = launch;
  if (configFault) throw new Error(`Codex cannot load its configuration. ${configFault}`);
  const config = await withTemporaryServer(launch, version, NO_LOG, (connection) =>
    readFolderConfig(connection, folder),
  );
  return {
    launch,
    folders: { dataFolder, homes: sourceHome ? [home, sourceHome] : [home] },
    hidesFolders: process.platform !== 'win32' || config.windowsSandbox === 'elevated',
    config,
    userProfile: defaultProfileOf(config),
    listed: listedProfile(config),
  };
}
