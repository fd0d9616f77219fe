// Which files a read goes through: those with a mark, those that were rotated unread, then the current one.
import type { ChangeTimes } from './change-times';
import { FILE_START, HEAD_BYTES, type LogFile, type LogFingerprint } from './log-file';
import { isUnrelatedLog } from './log-names';
import { createMark, MAX_IGNORED, withIgnored, withoutMark, type LogPosition } from './log-position';
import { findFirstCopy, findMarkedFiles, type MarkedFile } from './marked-files';
import type { OpenLogFiles } from './open-log-files';
import { isWrittenSince, TIME_SLACK_MS, type RotatedFiles, type TimedPath } from './rotated-files';

export interface ReadPlan {
  readonly start: LogPosition;
  readonly steps: readonly MarkedFile[];
  /** A file that has unread lines and cannot be read. */
  readonly unreadable?: TimedPath;
}

/** The fast path, which lists no folder. Undefined if a file may have been rotated. */
export async function planWithoutRotation(
  start: LogPosition,
  current: LogFile | undefined,
  openFiles: OpenLogFiles,
  copyTargets: ChangeTimes | undefined,
): Promise<ReadPlan | undefined> {
  const last = start.marks.at(-1);
  if (start.since === undefined || !last || !current?.isSameFile(last)) return undefined;
  // A truncated log may get the same bytes again. Its modification time shows that, unless it is too recent.
  const isUntouched = current.modifiedAt === last.modifiedAt && current.isQuietFor(TIME_SLACK_MS);
  if (!isUntouched && !(last.offset > 0 && (await copyTargets?.areUnchanged()))) return undefined;
  const steps: MarkedFile[] = [];
  for (const mark of start.marks) {
    const file = mark === last ? current : await openFiles.findRemembered(mark);
    if (!file) return undefined;
    const isUnchanged = mark !== last && file.size === mark.offset && file.modifiedAt === mark.modifiedAt;
    if (!isUnchanged && !(await file.hasCheckpoint(mark))) return undefined;
    steps.push({ file, mark });
  }
  return { start, steps };
}

export async function planAfterRotation(
  path: string,
  from: LogPosition,
  current: LogFile | undefined,
  rotated: RotatedFiles,
  openFiles: OpenLogFiles,
): Promise<ReadPlan> {
  let found = await findMarkedFiles(from.marks, current, rotated, openFiles);
  const lost = from.marks.filter((mark) => !found.some((each) => each.mark === mark));
  const last = from.marks.at(-1);
  const match = found.find(({ mark }) => mark === last);
  const since = from.since ?? match?.file.modifiedAt ?? Infinity;

  // A copy that ends before a mark has only lines that were already read.
  const passed = lost.flatMap(({ offset, copies = [] }) => (offset > 0 ? copies : []));
  const known = { ...from, ignored: [...from.ignored, ...passed] };
  let sorted = await classifyRotated(path, known, since, found, current, rotated.files);
  const lastFile = match && (await findFirstCopy(match, sorted.recent, current));
  if (lastFile && lastFile !== match.file) {
    found = found.with(found.indexOf(match), { ...match, file: lastFile });
    sorted = await classifyRotated(path, known, since, found, current, rotated.files);
  }
  const { recent, old, isRelated } = sorted;
  const isInPlace = current !== undefined && lastFile === current && last?.offset !== 0;
  // A mark at offset 0 cannot be recognised in a copy, so that file's lines turn up in an unmarked file.
  const mayHaveUnread = !isInPlace || lost.some(({ offset }) => offset === 0);
  const unread: LogFile[] = [];
  for (const file of mayHaveUnread ? recent : [])
    if (!(await awaitsTruncation(file, current))) unread.push(file);
  // Do not ignore a plain copy: a truncation may still follow. A compressed one costs too much to compare again.
  const ignored = mayHaveUnread ? old : [...old, ...recent].filter((file) => file.isCompressed);

  const readUntil = last && (!lastFile || isInPlace) ? (last.modifiedAt ?? since) : since;
  // A copy that is newer than the log has not been followed by a truncation.
  const truncatedBy = isInPlace && lost.length === 0 ? current.modifiedAt : Infinity;
  const unreadable = rotated.unreadable.findLast(
    (file) =>
      file.modifiedAt > readUntil &&
      file.modifiedAt <= truncatedBy &&
      isRelated(file) &&
      !wasRead(file.modifiedAt, lost, found),
  );

  // Drop lost marks, or rewritten bytes could match them. Keep them while the log is missing: it may come back.
  const gone = current ? lost.filter(({ offset }) => offset > 0) : [];
  const oldestFirst = rotated.files.filter((file) => ignored.includes(file));
  const start = await withIgnored(gone.reduce(withoutMark, from), oldestFirst);
  const skipped = recent.filter((file) => !unread.includes(file) && !ignored.includes(file));
  const copies = current && (await findCopies(current, skipped));
  const steps = buildSteps(from, found, unread, current).map(({ file, mark }) => ({
    file,
    mark: { ...mark, copies: file === current ? copies : undefined },
  }));
  return { start, steps, unreadable };
}

/** Splits the rotated files without a mark into those that may have unread lines and the rest. */
async function classifyRotated(
  path: string,
  { marks, ignored }: LogPosition,
  since: number,
  found: readonly MarkedFile[],
  current: LogFile | undefined,
  rotated: readonly LogFile[],
): Promise<{ recent: LogFile[]; old: LogFile[]; isRelated: (file: TimedPath) => boolean }> {
  const marked = found.filter(({ file }) => file !== current);
  // Look for copies of the log (backups), and of files that are only reachable by handle (since compressed).
  const originals = marked.filter(({ file, mark }) => mark === marks.at(-1) || !rotated.includes(file));
  const unmarked = rotated.filter(({ inode }) => !marked.some(({ file }) => file.inode === inode));
  const rotatedTo = rotated.filter((file) => !unmarked.includes(file)).map((file) => file.path);
  const isRelated = (file: TimedPath): boolean =>
    ![path, current?.path ?? path].some((log) => isUnrelatedLog(log, file.path, rotatedTo));
  const isKnown = (file: LogFile): Promise<boolean> => file.matchesAny(ignored).catch(() => false);
  const copies: LogFile[] = [];
  for (const file of originals.length > 0 ? unmarked : []) {
    // A known file was compared in full before, so compare only its head. Only its name is still needed.
    if (!(await isCopyOfAny(file, originals, (await isKnown(file)) ? HEAD_BYTES : undefined))) continue;
    copies.push(file);
    if (file.isCompressed) rotatedTo.push(file.path);
  }
  const recent: LogFile[] = [];
  for (const file of unmarked)
    if (!copies.includes(file) && isWrittenSince(file, since) && isRelated(file) && !(await isKnown(file)))
      recent.push(file);
  return { recent, old: unmarked.filter((file) => !recent.includes(file)), isRelated };
}

function buildSteps(
  { marks, nextGeneration }: LogPosition,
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
      ...createMark(file, reused[index] ?? nextGeneration + index - reused.length, FILE_START),
      ...(moved.includes(file) && { path: empty?.path }),
    },
  }));
  return [...earlier, ...steps, ...resumed];
}

async function isCopyOfAny(file: LogFile, others: readonly MarkedFile[], limit?: number): Promise<boolean> {
  for (const other of others) if (await file.isCopyOf(other.file, limit).catch(() => false)) return true;
  return false;
}

/** Fingerprints the files that are a prefix of the log. Undefined if there are none, to keep the cursor short. */
async function findCopies(log: LogFile, files: readonly LogFile[]): Promise<LogFingerprint[] | undefined> {
  const copies: LogFingerprint[] = [];
  for (const file of files.slice(-MAX_IGNORED)) {
    const copy = await file.fingerprint();
    // An empty file's fingerprint would match whatever is later written to it.
    if (copy?.length && (await file.compare(log)) !== 'different') copies.push(copy);
  }
  return copies.length > 0 ? copies : undefined;
}

/** Whether `file` is a copy of a log that is not truncated yet. Until it is, those lines are read from the log. */
async function awaitsTruncation(file: LogFile, current: LogFile | undefined): Promise<boolean> {
  if (!current?.size || file.modifiedAt <= current.modifiedAt) return false;
  return (await file.compare(current)) !== 'different';
}

/** Compression keeps the modification time, which shows whether the file was read, or is being read by handle. */
function wasRead(modifiedAt: number, lost: LogPosition['marks'], found: readonly MarkedFile[]): boolean {
  const isReadByHandle = ({ file, mark }: MarkedFile): boolean =>
    file.isDeleted && (mark.modifiedAt ?? 0) <= modifiedAt && modifiedAt <= file.modifiedAt;
  return lost.some((mark) => mark.modifiedAt === modifiedAt) || found.some(isReadByHandle);
}
