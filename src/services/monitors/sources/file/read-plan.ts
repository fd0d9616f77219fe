// Which files a read goes through: those with a mark, those that were rotated unread, then the current one.
import { START, type LogFile } from './log-file';
import { isUnrelated } from './log-names';
import { findMarked, type MarkedFile } from './marked-files';
import type { OpenFiles } from './open-files';
import { markIn, withIgnored, withoutMark, type Mark, type Position } from './position';
import { TIME_SLACK_MS, type FileTime, type RotatedFiles } from './rotation';

export interface ReadPlan {
  readonly start: Position;
  readonly steps: readonly MarkedFile[];
  /** A file that has unread lines and cannot be read. */
  readonly unreadable?: FileTime;
}

/** The usual case, which lists no folder. Nothing if a file may have been rotated. */
export async function planWithoutRotation(
  start: Position,
  current: LogFile | undefined,
  openFiles: OpenFiles,
): Promise<ReadPlan | undefined> {
  const last = start.marks.at(-1);
  if (start.since === undefined || !last || !current?.is(last)) return undefined;
  // An empty file has no bytes to know it by. Its time shows a truncation, unless it is too recent to differ.
  const isUntouched = current.modifiedAt === last.modifiedAt && current.isQuietFor(TIME_SLACK_MS);
  if (last.offset === 0 && !isUntouched) return undefined;
  const steps: MarkedFile[] = [];
  for (const mark of start.marks) {
    const file = mark === last ? current : await openFiles.recall(mark);
    if (!file) return undefined;
    const isUnchanged = mark !== last && file.size === mark.offset && file.modifiedAt === mark.modifiedAt;
    if (!isUnchanged && !(await file.continues(mark))) return undefined;
    steps.push({ file, mark });
  }
  return { start, steps };
}

export async function planAfterRotation(
  path: string,
  from: Position,
  current: LogFile | undefined,
  rotated: RotatedFiles,
  openFiles: OpenFiles,
): Promise<ReadPlan> {
  const found = await findMarked(from.marks, current, rotated, openFiles);
  const lost = from.marks.filter((mark) => !found.some((each) => each.mark === mark));
  const last = from.marks.at(-1);
  const lastFile = found.find(({ mark }) => mark === last)?.file;
  const isInPlace = current !== undefined && lastFile === current && last?.offset !== 0;
  const since = from.since ?? lastFile?.modifiedAt ?? Infinity;

  const { others, copies, rotatedTo } = await sortOutCopies(rotated.files, found, lastFile, current);
  const isRelated = (file: FileTime): boolean =>
    ![path, current?.path ?? path].some((log) => isUnrelated(log, file.path, rotatedTo));
  // A file that was empty at its mark cannot be known in a copy, so its lines turn up as an unmarked file.
  const mayHaveUnread = !isInPlace || lost.some(({ offset }) => offset === 0);
  const [unread, ignored] = [[] as LogFile[], copies];
  for (const file of others) {
    const isRecent = mayHaveUnread && isWrittenSince(file, since) && isRelated(file);
    if (!isRecent || (await file.matchesAny(from.ignored))) ignored.push(file);
    else if (!(await awaitsTruncation(file, current))) unread.push(file);
  }

  const readUntil = last && !lastFile ? (last.modifiedAt ?? from.since ?? since) : since;
  const unreadable = (isInPlace && lost.length === 0 ? [] : rotated.unreadable).findLast(
    (file) => file.modifiedAt > readUntil && isRelated(file) && !wasRead(file, lost, found),
  );

  // The same bytes must not pass for a lost place when they are written again. But a missing log may come back.
  const gone = current ? lost.filter(({ offset }) => offset > 0) : [];
  const start = await withIgnored(
    gone.reduce(withoutMark, from),
    rotated.files.filter((file) => ignored.includes(file)),
  );
  return { start, steps: stepsOf(from, found, unread, current), unreadable };
}

/** Splits the rotated files without a mark. `rotatedTo` are the paths that the log is known to have been given. */
async function sortOutCopies(
  rotated: readonly LogFile[],
  found: readonly MarkedFile[],
  lastFile: LogFile | undefined,
  current: LogFile | undefined,
): Promise<{ others: LogFile[]; copies: LogFile[]; rotatedTo: string[] }> {
  const marked = found.map(({ file }) => file).filter((file) => file !== current);
  // The log may have had a backup, and a file that only its handle leads to may have been compressed.
  const originals = marked.filter((file) => file === lastFile || !rotated.includes(file));
  const [others, copies, rotatedTo] = [[] as LogFile[], [] as LogFile[], [] as string[]];
  for (const file of rotated) {
    const isMarked = marked.some(({ inode }) => inode === file.inode);
    const isCopy = !isMarked && (await isCopyOfAny(file, originals));
    if (isMarked || (isCopy && file.isCompressed)) rotatedTo.push(file.path);
    if (!isMarked) (isCopy ? copies : others).push(file);
  }
  return { others, copies, rotatedTo };
}

function stepsOf(
  { marks, nextGeneration }: Position,
  found: readonly MarkedFile[],
  unread: readonly LogFile[],
  current: LogFile | undefined,
): MarkedFile[] {
  // If the log was empty, its generation goes to the file that got its first lines, which may be a copy.
  const empty = marks.slice(-1).find(({ offset }) => offset === 0);
  const reused = empty ? [empty.generation] : [];
  const moved = found.filter(({ file, mark }) => file !== current && mark === empty).map(({ file }) => file);
  const earlier = found.filter(({ file, mark }) => file !== current && mark !== empty);
  const resumed = found.filter(({ file, mark }) => file === current && mark.offset > 0);
  const added = [...moved, ...unread].sort((a, b) => a.modifiedAt - b.modifiedAt);
  if (current && resumed.length === 0) added.push(current);
  const steps = added.map((file, index) => ({
    file,
    mark: {
      ...markIn(file, reused[index] ?? nextGeneration + index - reused.length, START),
      ...(moved.includes(file) && { path: empty?.path }),
    },
  }));
  return [...earlier, ...steps, ...resumed];
}

async function isCopyOfAny(file: LogFile, originals: readonly LogFile[]): Promise<boolean> {
  for (const original of originals) if (await file.isCopyOf(original).catch(() => false)) return true;
  return false;
}

/** A copy is older than the log once that has been truncated. Until then its lines are read in the log. */
async function awaitsTruncation(file: LogFile, current: LogFile | undefined): Promise<boolean> {
  if (!current?.size || file.modifiedAt <= current.modifiedAt) return false;
  return file.isStartOf(current);
}

/** Some compressors keep only the whole seconds of a time. */
function isWrittenSince({ modifiedAt }: FileTime, since: number): boolean {
  return modifiedAt >= since || modifiedAt === since - (since % 1000);
}

/** Compression keeps a file's time, which tells whether it had been read, or is being read through its handle. */
function wasRead({ modifiedAt }: FileTime, lost: readonly Mark[], found: readonly MarkedFile[]): boolean {
  return (
    lost.some((mark) => mark.modifiedAt === modifiedAt) ||
    found.some(
      ({ file, mark }) =>
        file.isDeleted && (mark.modifiedAt ?? 0) <= modifiedAt && modifiedAt <= file.modifiedAt,
    )
  );
}
