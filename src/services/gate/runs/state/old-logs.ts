import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { CACHE_PREFIX } from '../../checks/check-sandbox';
import { COLLECTOR_PREFIX } from '../../checks/run-check';
import { COPY_PREFIX } from '../../copies/project-copy';
import { RUN_RETENTION_MS } from './run-repository';

/** A check runs for a day at most, so an older copy was left by a process that was killed. */
const LEFTOVER_AGE_MS = 4 * 24 * 60 * 60 * 1000;

export function removeOldLogs(logs: string, openIds: readonly string[]): Promise<void> {
  return removeOld(logs, RUN_RETENTION_MS, (runId) => !openIds.includes(runId));
}

export async function removeOldCaches(dataFolder: string): Promise<void> {
  const scratch = join(dataFolder, 'scratch');
  await removeOld(scratch, RUN_RETENTION_MS, (name) => name.startsWith(CACHE_PREFIX));
  await removeOld(
    scratch,
    LEFTOVER_AGE_MS,
    (name) => name.startsWith(COPY_PREFIX) || name.startsWith(COLLECTOR_PREFIX),
  );
}

async function removeOld(
  parent: string,
  ageMs: number,
  isRemovable: (name: string) => boolean,
): Promise<void> {
  for (const name of (await readdir(parent).catch(() => [])).filter(isRemovable)) {
    const folder = join(parent, name);
    const stats = await stat(folder).catch(() => undefined);
    if (stats && Date.now() - stats.mtimeMs > ageMs) await rm(folder, { recursive: true, force: true });
  }
}
