import { messageOf } from '../../../shared/errors';
import type { Log } from '../../platform/log';
import { RateLimitError } from './install-errors';
import type { Installer } from './installer';

const HOUR_MS = 3_600_000;
const AFTER_SUCCESS_MS = 12 * HOUR_MS;
/** A next check that is further away than this means that the clock was wrong. */
const LONGEST_WAIT_MS = 48 * HOUR_MS;

/** Downloads an update if a check is due. The due time is in the install record, which all windows share. */
export async function updateInBackground(installer: Installer, signal: AbortSignal, log: Log): Promise<void> {
  const { versions } = installer;
  const record = versions.readRecordIfValid();
  const wait = (record?.nextCheckAt ?? 0) - Date.now();
  if (!record || record.pinned || (wait > 0 && wait < LONGEST_WAIT_MS)) return;

  const checkAgainAt = (nextCheckAt: number): void =>
    versions.updateRecord((now) => now && { ...now, nextCheckAt });
  // Record the retry time first, so that it also applies after a failure or a kill.
  const retryAt = Date.now() + HOUR_MS;
  checkAgainAt(retryAt);
  try {
    await installer.prepareUpdate({ signal, report: () => {} });
    checkAgainAt(Date.now() + AFTER_SUCCESS_MS);
  } catch (error) {
    if (error instanceof RateLimitError) checkAgainAt(Math.max(error.until, retryAt));
    if (!signal.aborted) log.warn(`Could not update Codex: ${messageOf(error)}`);
  }
}
