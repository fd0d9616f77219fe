import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { KEPT_FOR_MS } from './records';

/** Removes the folders of closed runs whose last round is long past. */
export async function removeOldLogs(logs: string, openIds: readonly string[]): Promise<void> {
  for (const runId of await readdir(logs).catch(() => [])) {
    const folder = join(logs, runId);
    const isOld = Date.now() - (await stat(folder)).mtimeMs > KEPT_FOR_MS;
    if (isOld && !openIds.includes(runId)) await rm(folder, { recursive: true, force: true });
  }
}
