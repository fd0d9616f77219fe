// Finds a marked file again after it was renamed, copied, compressed or deleted.
import type { LogFile } from './log-file';
import type { FileMark } from './log-position';
import type { OpenLogFiles } from './open-log-files';
import { isWrittenSince, TIME_SLACK_MS, type RotatedFiles } from './rotated-files';

export interface MarkedFile {
  readonly file: LogFile;
  readonly mark: FileMark;
}

/** Returns the files in the order of the marks. A mark whose file is gone is left out. */
export async function findMarkedFiles(
  marks: readonly FileMark[],
  current: LogFile | undefined,
  rotated: RotatedFiles,
  openFiles: OpenLogFiles,
): Promise<MarkedFile[]> {
  const found: MarkedFile[] = [];
  const listed = [...rotated.files.toReversed(), ...rotated.foreign];
  // Many files begin alike, so match the mark with the largest offset first.
  for (const mark of marks.toReversed().sort((a, b) => b.offset - a.offset)) {
    const isNotEmpty = mark.offset > 0;
    // The log may continue under another inode, as it does when an editor saves it.
    const isInCurrent = isNotEmpty && mark === marks.at(-1) && (await current?.hasCheckpoint(mark));
    const keptOpen = await openFiles.findRemembered(mark);
    const copies = listed
      .filter((file) => isNotEmpty && (file.isCompressed || !isInCurrent))
      .filter((file) => file.modifiedAt >= (mark.modifiedAt ?? 0) - TIME_SLACK_MS);
    const candidates = [
      // Prefer an open compressed file: it is already unpacked as far as the mark.
      keptOpen?.isCompressed ? keptOpen : undefined,
      [current, ...listed].find((file) => file?.isSameFile(mark)),
      // Prefer the open file to its copies: a writer may keep writing after compression has deleted it.
      isInCurrent ? undefined : keptOpen,
      ...copies.filter((file) => file.modifiedAt === mark.modifiedAt),
      ...copies,
      isInCurrent ? current : undefined,
    ];
    for (const file of new Set(candidates)) {
      if (!file || found.some((each) => each.file.inode === file.inode)) continue;
      if (!(await file.hasCheckpoint(mark))) continue;
      found.push({ file, mark });
      break;
    }
  }
  return marks.flatMap((mark) => found.filter((each) => each.mark === mark));
}

/**
 * Many files begin alike, so the bytes before a mark do not prove that `file` is the one that was read. Returns an
 * earlier file of `recent` (oldest first) instead, if that has the same bytes and is not a backup of `file`.
 */
export async function findFirstCopy(
  { file, mark }: MarkedFile,
  recent: readonly LogFile[],
  current: LogFile | undefined,
): Promise<LogFile> {
  if (mark.offset === 0) return file;
  // A log that was only backed up grows when it changes. A newer time at the same size means it was rewritten.
  const isRewritten =
    file === current && file.size === mark.offset && file.modifiedAt > (mark.modifiedAt ?? Infinity);
  let first = file;
  for (const copy of recent.toReversed()) {
    if (first !== current && copy.modifiedAt > first.modifiedAt) continue;
    try {
      if (!(await copy.hasCheckpoint(mark))) continue;
      const wasTruncated = first === current && isRewritten && !isWrittenSince(copy, current.modifiedAt);
      if (wasTruncated || (await copy.compare(first)) === 'different') first = copy;
    } catch {
      // A backup that is still being compressed must not block reading the log.
    }
  }
  return first;
}
