import { stat } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import { isReadableFormat } from './log-content';
import type { LogFile } from './log-file';
import { compareLogNames, isUnrelatedLog, listRotated } from './log-names';
import type { LogPosition } from './log-position';
import type { OpenLogFiles } from './open-log-files';

/** Some file systems and compressors round a file's time. */
export const TIME_SLACK_MS = 2000;

export interface TimedPath {
  readonly path: string;
  readonly modifiedAt: number;
}

export interface RotatedFiles {
  /** Oldest first. They are already open, so another rotation cannot affect this read. */
  readonly files: LogFile[];
  /** Files in a subfolder that has its own log of the same name. One counts only if our cursor already names it. */
  readonly foreign: LogFile[];
  /** Files that cannot be opened, or are compressed in a format that we cannot unpack. */
  readonly unreadable: TimedPath[];
  /** When the log is copied, at least one of these folders and files changes. */
  readonly copyTargets: string[];
}

/** Opens only the rotated files that can matter to a reader at this position. */
export async function openRotated(
  path: string,
  current: LogFile | undefined,
  { marks, since = 0 }: LogPosition,
  openFiles: OpenLogFiles,
): Promise<RotatedFiles> {
  const marked = marks.map((mark) => mark.path ?? path);
  const oldest = Math.min(since, ...marks.map((mark) => mark.modifiedAt ?? since)) - TIME_SLACK_MS;
  for (;;) {
    const { paths, folders } = await listRotated(path, marked, current?.path);
    const rotated: RotatedFiles = { files: [], foreign: [], unreadable: [], copyTargets: [...folders] };
    const inodes = new Set([current?.inode]);
    for (const [each, isForeign] of paths) {
      const stats = await stat(each, { bigint: true }).catch(() => undefined);
      if (!stats?.isFile()) continue;
      const [inode, modifiedAt] = [String(stats.ino), Number(stats.mtimeMs)];
      const isMarked = marks.some((mark) => mark.inode === inode);
      if (inodes.has(inode)) continue;
      // Leave out files that may be written to all the time, which would force a listing on every read.
      if (!isMarked && !isForeign && !isUnrelatedLog(current?.path ?? path, each, []))
        rotated.copyTargets.push(each);
      if (modifiedAt < oldest && !isMarked) continue;
      inodes.add(inode);
      const file = isReadableFormat(each) ? await openFiles.open(each).catch(() => undefined) : undefined;
      if (file) rotated[isForeign ? 'foreign' : 'files'].push(file);
      else if (!isForeign) rotated.unreadable.push({ path: each, modifiedAt });
    }
    rotated.files.sort(byAge);
    // If the listing has changed, a rotation is under way, so start again.
    if (isDeepStrictEqual((await listRotated(path, marked, current?.path)).paths, paths)) return rotated;
  }
}

/** Some compressors keep only the whole seconds of a time. */
export function isWrittenSince({ modifiedAt }: TimedPath, since: number): boolean {
  return modifiedAt >= since || modifiedAt === since - (since % 1000);
}

/** For equal times, the older file is the one with the higher number, or with the earlier date in its name. */
function byAge(a: LogFile, b: LogFile): number {
  const areCounted = [a, b].every(({ path }) => /\.\d{1,3}(\.[a-z]\w*)*$/.test(path));
  return a.modifiedAt - b.modifiedAt || compareLogNames(a.path, b.path) * (areCounted ? -1 : 1);
}
