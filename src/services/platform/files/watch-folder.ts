import { watch, type WatchListener } from 'node:fs';
import type { Disposable } from '../events';

/** Does not keep the process alive. Does nothing if the folder is missing or the system is out of watches. */
export function tryWatchFolder(folder: string, listener: WatchListener<string>): Disposable {
  try {
    const watcher = watch(folder, { persistent: false }, listener);
    watcher.on('error', () => watcher.close());
    return { dispose: () => watcher.close() };
  } catch {
    return { dispose() {} };
  }
}
