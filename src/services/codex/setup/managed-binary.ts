import { existsSync } from 'node:fs';
import { messageOf } from '../../../shared/errors';
import type { Log } from '../../platform/log';
import { withActive, type InstallRecord } from './install-record';
import { DamagedRecordError, type InstalledVersions } from './installed-versions';
import { StartError } from './start-error';

type Verify = (binary: string) => Promise<unknown>;

/** Selects and verifies the managed version to start. A pending update becomes active here, without the network. */
export async function selectManagedVersion(
  versions: InstalledVersions,
  verify: Verify,
  log: Log,
): Promise<string | undefined> {
  const record = readRecord(versions, log);
  if (!record) return undefined;
  const { active, pending } = record;
  // A full disk must not keep Codex from starting.
  const tryWrite = (write: () => void): void => {
    try {
      write();
    } catch (error) {
      log.warn(`Could not write to ${versions.root}: ${messageOf(error)}`);
    }
  };
  const use = async (version: string): Promise<string> => {
    tryWrite(() => versions.markInUse(version));
    await verify(existingBinary(versions, version));
    return version;
  };
  if (!pending) return use(active);

  const resolvePending = (change: (now: InstallRecord) => InstallRecord): void =>
    tryWrite(() => versions.updateRecord((now) => (now?.pending === pending ? change(now) : undefined)));
  try {
    await use(pending);
    resolvePending((now) => withActive(now, pending));
    return pending;
  } catch (error) {
    log.warn(`The update to Codex ${pending} is dropped. ${messageOf(error)}`);
    resolvePending((now) => ({ ...now, pending: undefined }));
    return use(active);
  }
}

function readRecord(versions: InstalledVersions, log: Log): InstallRecord | undefined {
  try {
    return versions.readRecord();
  } catch (error) {
    if (!(error instanceof DamagedRecordError)) throw error;
    log.warn(`The install record cannot be read: ${messageOf(error.cause)}`);
    throw new StartError('install', 'Codex needs a repair', error.message);
  }
}

function existingBinary(versions: InstalledVersions, version: string): string {
  const binary = versions.binaryOf(version);
  if (existsSync(binary)) return binary;
  const detail = `${binary} is gone. A virus scanner may have removed it. Install Codex again.`;
  throw new StartError('install', 'The Codex program is missing', detail);
}
