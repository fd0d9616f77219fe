import { existsSync } from 'node:fs';
import { messageOf } from '../../../shared/errors';
import type { Log } from '../../platform/log';
import { StartError } from './start-error';
import { withActive, type InstallRecord } from './record';
import { DamagedRecordError, type Versions } from './versions';

type Prove = (binary: string) => Promise<unknown>;

/** Selects and verifies the managed version to start. A pending update becomes active here, without the network. */
export async function startManaged(versions: Versions, prove: Prove, log: Log): Promise<string | undefined> {
  const record = readRecord(versions, log);
  if (!record) return undefined;
  const { active, pending } = record;
  // A full disk must not keep Codex from starting.
  const attempt = (write: () => void): void => {
    try {
      write();
    } catch (error) {
      log.warn(`Could not write to ${versions.root}: ${messageOf(error)}`);
    }
  };
  const take = async (version: string): Promise<string> => {
    attempt(() => versions.hold(version));
    await prove(existingBinary(versions, version));
    return version;
  };
  if (!pending) return take(active);

  const settle = (change: (now: InstallRecord) => InstallRecord): void =>
    attempt(() => versions.changeRecord((now) => (now?.pending === pending ? change(now) : undefined)));
  try {
    await take(pending);
    settle((now) => withActive(now, pending));
    return pending;
  } catch (error) {
    log.warn(`The update to Codex ${pending} is dropped. ${messageOf(error)}`);
    settle((now) => ({ ...now, pending: undefined }));
    return take(active);
  }
}

function readRecord(versions: Versions, log: Log): InstallRecord | undefined {
  try {
    return versions.readRecord();
  } catch (error) {
    if (!(error instanceof DamagedRecordError)) throw error;
    log.warn(`The install record cannot be read: ${messageOf(error.cause)}`);
    throw new StartError('install', 'Codex needs a repair', error.message);
  }
}

function existingBinary(versions: Versions, version: string): string {
  const binary = versions.binaryOf(version);
  if (existsSync(binary)) return binary;
  const detail = `${binary} is gone. A virus scanner may have removed it. Install Codex again.`;
  throw new StartError('install', 'The Codex program is missing', detail);
}
