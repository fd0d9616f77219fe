// Finds a marked file again after it was renamed, copied, compressed or deleted.
import type { LogFile } from './log-file';
import type { OpenFiles } from './open-files';
import type { Mark } from './position';
import { isWrittenSince, TIME_SLACK_MS, type RotatedFiles } from './rotation';

export interface MarkedFile {
  readonly file: LogFile;
  readonly mark: Mark;
}

/** In the order of the marks. A mark whose file is gone is left out. */
export async function findMarked(
  marks: readonly Mark[],
  current: LogFile | undefined,
  rotated: RotatedFiles,
  openFiles: OpenFiles,
): Promise<MarkedFile[]> {
  const found: MarkedFile[] = [];
  const listed = [...rotated.files.toReversed(), ...rotated.foreign];
  // Many files begin alike, so the mark that is furthest in chooses first.
  for (const mark of marks.toReversed().sort((a, b) => b.offset - a.offset)) {
    const isNotEmpty = mark.offset > 0;
    // Also with another inode, which is how an editor saves.
    const goesOn = isNotEmpty && mark === marks.at(-1) && (await current?.continues(mark));
    const held = await openFiles.recall(mark);
    const copies = listed
      .filter((file) => isNotEmpty && (file.isCompressed || !goesOn))
      .filter((file) => file.modifiedAt >= (mark.modifiedAt ?? 0) - TIME_SLACK_MS);
    const candidates = [
      // It is unpacked as far as the mark already.
      held?.isCompressed ? held : undefined,
      [current, ...listed].find((file) => file?.is(mark)),
      // Before its copies, since a writer may go on after compression has deleted it.
      goesOn ? undefined : held,
      ...copies.filter((file) => file.modifiedAt === mark.modifiedAt),
      ...copies,
      goesOn ? current : undefined,
    ];
    for (const file of new Set(candidates)) {
      if (!file || found.some((each) => each.file.inode === file.inode)) continue;
      if (!(await file.continues(mark))) continue;
      found.push({ file, mark });
      break;
    }
  }
  return marks.flatMap((mark) => found.filter((each) => each.mark === mark));
}

/**
 * Many files begin alike, so the bytes before a mark do not prove that `file` is the one that was read. An earlier one
 * of `recent` is, if it has those bytes too and is no backup of `file`. `recent` are oldest first.
 */
export async function findFirstCopy(
  { file, mark }: MarkedFile,
  recent: readonly LogFile[],
  current: LogFile | undefined,
): Promise<LogFile> {
  if (mark.offset === 0) return file;
  // After a backup, a log that changes also grows.
  const isRewritten =
    file === current && file.size === mark.offset && file.modifiedAt > (mark.modifiedAt ?? Infinity);
  let first = file;
  for (const copy of recent.toReversed()) {
    if (first !== current && copy.modifiedAt > first.modifiedAt) continue;
    try {
      if (!(await copy.continues(mark))) continue;
      const wasTruncated = first === current && isRewritten && !isWrittenSince(copy, current.modifiedAt);
      if (wasTruncated || (await copy.compare(first)) === 'different') first = copy;
    } catch {
      // A backup that is still being compressed must not hold up the log.
    }
  }
  return first;
}
