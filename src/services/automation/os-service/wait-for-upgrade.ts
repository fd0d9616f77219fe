import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { tryWatchFolder } from '../../platform/files/watch-folder';

const BUSY_WAIT_MS = 10_000;

/** Resolves once the launcher points to another version and nothing is busy. The editor deletes old versions. */
export async function waitForUpgrade(launcher: string, isBusy: () => Promise<boolean>): Promise<void> {
  const original = readFileSync(launcher, 'utf8');
  await new Promise<void>((resolve) => {
    const watcher = tryWatchFolder(dirname(launcher), () => {
      try {
        if (readFileSync(launcher, 'utf8') === original) return;
      } catch {
        // Keep running: without a launcher, no new version could start.
        return;
      }
      watcher.dispose();
      resolve();
    });
  });
  while (await isBusy()) await sleep(BUSY_WAIT_MS);
}
