import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { CACHE_PREFIX } from '../../checks/check-sandbox';
import { RUN_RETENTION_MS } from './run-repository';

export function removeOldLogs(logs: string, openIds: readonly string[]): Promise<void> {
  return removeOld(logs, (runId) => !openIds.includes(runId));
}

export function removeOldCaches(dataFolder: string): Promise<void> {
  return removeOld(join(dataFolder, 'scratch'), (name) => name.startsWith(CACHE_PREFIX));
}

async function removeOld(parent: string, isRemovable: (name: string) => boolean): Promise<void> {
  for (const name of (await readdir(parent).catch(() => [])).filter(isRemovable)) {
    const folder = join(parent, name);
    if (Date.now() - (await stat(folder)).mtimeMs > RUN_RETENTION_MS)
      await rm(folder, { recursive: true, force: true });
  }
}
