import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Disposable } from '../../../platform/events';
import { isInside, realPathOrSelf } from '../../../platform/files/paths';
import { tryWatchFolder } from '../../../platform/files/watch-folder';

/** Reports changes to files, even if they or their folders are missing, replaced or moved. Does not poll. */
export function watchFiles(paths: readonly string[], onChange: () => void): Disposable {
  let watchers: Disposable[] = [];
  let last = paths.map(fileStamp).join();

  // Compare stamps: merely opening a database can cause a file event, so reading on each one would never end.
  function compare(): void {
    const now = paths.map(fileStamp).join();
    if (now === last) return;
    last = now;
    onChange();
  }

  function arm(): void {
    const previous = watchers;
    const files = [...paths, ...paths.map(realPathOrSelf)];
    const folders = new Set(files.map(nearestFolder));
    // Watch each folder's parent too, to see the folder itself being replaced.
    watchers = [...new Set([...folders, ...[...folders].map(dirname)])].map((folder) =>
      tryWatchFolder(folder, (kind, name) => {
        if (name && !files.some((file) => isInside(join(folder, name), file))) return;
        if (kind === 'rename') arm();
        compare();
      }),
    );
    for (const watcher of previous) watcher.dispose();
    // A folder may have been made before its parent was watched.
    if (files.some((file) => !folders.has(nearestFolder(file)))) arm();
  }

  arm();
  return { dispose: () => watchers.splice(0).forEach((watcher) => watcher.dispose()) };
}

function nearestFolder(path: string): string {
  const folder = dirname(path);
  return folder === path || existsSync(folder) ? folder : nearestFolder(folder);
}

/** An empty file gets the same stamp as a missing one. */
function fileStamp(path: string): string {
  try {
    const { ino, size, mtimeNs } = statSync(path, { bigint: true });
    return size > 0 ? `${ino}:${size}:${mtimeNs}` : '';
  } catch {
    return '';
  }
}
