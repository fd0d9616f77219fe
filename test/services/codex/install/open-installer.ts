import { DataFolder } from '../../../../src/services/platform/files/data-folder';
import { Installer, type InstallerOptions } from '../../../../src/services/codex/install/installer';
import { Peers } from '../../../../src/services/platform/peers/peers';
import { openDatabase } from '../../../../src/services/platform/database/database';
import { Leases } from '../../../../src/services/platform/peers/leases';
import { MIGRATIONS } from '../../../../src/services/platform/database/migrations';

/** Opens only the installer, since the other services take long to load in a child process. */
export function openInstaller(options: Omit<InstallerOptions, 'leases'>) {
  const data = new DataFolder(options.env, options.userHome);
  const database = openDatabase(data.database, MIGRATIONS);
  const peers = new Peers(database, data.sockets, `process ${process.pid}`, options.log);
  return {
    installer: new Installer({ ...options, leases: new Leases(database, peers) }),
    close: () => peers.dispose().then(() => void database.close()),
  };
}
