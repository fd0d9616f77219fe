import { watch, type WatchListener } from 'node:fs';
import type { Disposable } from '../events';

/** Keeps no process alive. It tells nothing of a missing folder, or where the system has no watches left. */
export function watchFolder(folder: string, listener: WatchListener<string>): Disposable {
  try {
    const watcher = watch(folder, { persistent: false }, listener);
    watcher.on('error', () => watcher.close());
    return { dispose: () => watcher.close() };
  } catch {
    return { dispose() {} };
  }
}
