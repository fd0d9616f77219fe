// The files that a log was rotated to.
import { stat } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import { canRead } from './content';
import type { LogFile } from './log-file';
import { compareNames, earlierPaths, isUnrelated } from './log-names';
import type { OpenFiles } from './open-files';
import type { Position } from './position';

/** Some file systems and compressors round a file's time. */
export const TIME_SLACK_MS = 2000;

export interface FileTime {
  readonly path: string;
  readonly modifiedAt: number;
}

export interface RotatedFiles {
  /** Oldest first. They are open, so that another rotation cannot move them. */
  readonly files: LogFile[];
  /** In a subfolder with a log of the same name. Only a mark can show that one is ours. */
  readonly foreign: LogFile[];
  /** They cannot be opened, or are compressed in a format that we cannot unpack. */
  readonly unreadable: FileTime[];
  /** The folders and files of which one changes when a copy of the log is made. */
  readonly copyTargets: string[];
}

/** Only those that can matter to a reader at `position`. */
export async function openRotated(
  path: string,
  current: LogFile | undefined,
  { marks, since = 0 }: Position,
  openFiles: OpenFiles,
): Promise<RotatedFiles> {
  const marked = marks.map((mark) => mark.path ?? path);
  const oldest = Math.min(since, ...marks.map((mark) => mark.modifiedAt ?? since)) - TIME_SLACK_MS;
  for (;;) {
    const { paths, folders } = await earlierPaths(path, marked, current?.path);
    const rotated: RotatedFiles = { files: [], foreign: [], unreadable: [], copyTargets: [...folders] };
    const inodes = new Set([current?.inode]);
    for (const [each, isForeign] of paths) {
      const stats = await stat(each, { bigint: true }).catch(() => undefined);
      if (!stats?.isFile()) continue;
      const [inode, modifiedAt] = [String(stats.ino), Number(stats.mtimeMs)];
      const isMarked = marks.some((mark) => mark.inode === inode);
      if (inodes.has(inode)) continue;
      // Not those that may be written to all the time.
      if (!isMarked && !isForeign && !isUnrelated(current?.path ?? path, each, []))
        rotated.copyTargets.push(each);
      if (modifiedAt < oldest && !isMarked) continue;
      inodes.add(inode);
      const file = canRead(each) ? await openFiles.open(each).catch(() => undefined) : undefined;
      if (file) rotated[isForeign ? 'foreign' : 'files'].push(file);
      else if (!isForeign) rotated.unreadable.push({ path: each, modifiedAt });
    }
    rotated.files.sort(byAge);
    // Otherwise a rotation is under way.
    if (isDeepStrictEqual((await earlierPaths(path, marked, current?.path)).paths, paths)) return rotated;
  }
}

/** Some compressors keep only the whole seconds of a time. */
export function isWrittenSince({ modifiedAt }: FileTime, since: number): boolean {
  return modifiedAt >= since || modifiedAt === since - (since % 1000);
}

/** Within one tick of the clock, the older file has the higher count, or the earlier date. */
function byAge(a: LogFile, b: LogFile): number {
  const areCounted = [a, b].every(({ path }) => /\.\d{1,3}(\.[a-z]\w*)*$/.test(path));
  return a.modifiedAt - b.modifiedAt || compareNames(a.path, b.path) * (areCounted ? -1 : 1);
}
