// Activation loads this file, so it imports nothing heavy.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Disposable } from '../../platform/events';
import { tryWatchFolder } from '../../platform/files/watch-folder';

export type WakeMarker = 'monitors' | 'schedules';

/** Empty marker files that show, without opening the database, whether any monitor or schedule is enabled. */
export class WakeMarkers {
  private readonly folder: string;

  constructor(dataFolder: string) {
    this.folder = join(dataFolder, 'duties');
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
  }

  has(marker: WakeMarker): boolean {
    return existsSync(join(this.folder, marker));
  }

  /** Call this inside the transaction that made the change, so that two processes cannot race. */
  set(marker: WakeMarker, exists: boolean): void {
    if (exists) writeFileSync(join(this.folder, marker), '');
    else rmSync(join(this.folder, marker), { force: true });
  }

  /** Calls `onSet` once: now if the marker exists, or else when any process creates it. */
  whenSet(marker: WakeMarker, onSet: () => void): Disposable {
    let done = false;
    const dispose = (): void => {
      done = true;
      watcher.dispose();
    };
    const check = (): void => {
      if (done || !this.has(marker)) return;
      dispose();
      onSet();
    };
    const watcher = tryWatchFolder(this.folder, check);
    check();
    return { dispose };
  }
}
