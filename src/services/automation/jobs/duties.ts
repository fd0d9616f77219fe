// Activation loads this file, so it imports nothing heavy.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Disposable } from '../../platform/events';
import { watchFolder } from '../../platform/files/watch-folder';

export type Duty = 'monitors' | 'schedules';

/** Empty files that say, without the database, whether anything enabled needs a process to attend to it. */
export class Duties {
  private readonly folder: string;

  constructor(dataFolder: string) {
    this.folder = join(dataFolder, 'duties');
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
  }

  has(duty: Duty): boolean {
    return existsSync(join(this.folder, duty));
  }

  /** Call it inside the transaction that made it so, which keeps two processes from crossing. */
  mark(duty: Duty, exists: boolean): void {
    if (exists) writeFileSync(join(this.folder, duty), '');
    else rmSync(join(this.folder, duty), { force: true });
  }

  /** Calls `attend` once: now if there is such a duty, or else when any process adds one. */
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
