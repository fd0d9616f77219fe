// Activation loads this file, so it imports nothing heavy.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Disposable } from '../../platform/events';
import { watchFolder } from '../../platform/files/watch-folder';

export type Duty = 'monitors' | 'schedules';

/** Empty marker files that show, without opening the database, whether any monitor or schedule is enabled. */
export class Duties {
  private readonly folder: string;

  constructor(dataFolder: string) {
    this.folder = join(dataFolder, 'duties');
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
  }

  has(duty: Duty): boolean {
    return existsSync(join(this.folder, duty));
  }

  /** Call this inside the transaction that made the change, so that two processes cannot race. */
  mark(duty: Duty, exists: boolean): void {
    if (exists) writeFileSync(join(this.folder, duty), '');
    else rmSync(join(this.folder, duty), { force: true });
  }

  /** Calls `onSet` once: now if the marker exists, or else when any process creates it. */
  when(duty: Duty, attend: () => void): Disposable {
    let done = false;
    const dispose = (): void => {
      done = true;
      watcher.dispose();
    };
    const look = (): void => {
      if (done || !this.has(duty)) return;
      dispose();
      attend();
    };
    const watcher = watchFolder(this.folder, look);
    look();
    return { dispose };
  }
}
