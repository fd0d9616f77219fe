import { messageOf } from '../../../../../shared/errors';
import type { LineScanner, ScannedLine } from '../line-scanner';
import type { SourceDecoder } from '../source-decoder';
import { ChangeTimes } from './change-times';
import { initialLogPosition } from './initial-log-position';
import type { LogCheckpoint, LogFile } from './log-file';
import { currentLogPath } from './log-names';
import {
  hasMark,
  MAX_IGNORED,
  MAX_MARKS,
  withIgnored,
  withMark,
  withoutMark,
  type FileMark,
  type LogPosition,
} from './log-position';
import type { MarkedFile } from './marked-files';
import { OpenLogFiles } from './open-log-files';
import { planAfterRotation, planWithoutRotation, type ReadPlan } from './read-plan';
import { openRotated } from './rotated-files';

/** How long to wait for a writer to finish the last line of a rotated file. */
const PARTIAL_LINE_MS = 60_000;
/** A deleted file takes disk space while it is open, so it is closed once it has been quiet for this long. */
const KEEP_DELETED_MS = 5 * 60_000;

export interface LogLine extends ScannedLine {
  readonly generation: number;
  readonly modifiedAt: number;
  /** The position just after this line. */
  readonly position: LogPosition;
}

export interface LogReadResult {
  readonly lines: readonly LogLine[];
  readonly position: LogPosition;
  readonly isMissing: boolean;
  /** The real paths of the files that may grow. */
  readonly paths: readonly string[];
}

/** Reads a log's lines across the files that rotation makes of it. */
export class LogReader {
  private readonly openFiles = new OpenLogFiles();
  /** Reported as a fault until the file of this generation is rotated. */
  private unreadable?: { readonly path: string; readonly generation?: number };
  /** The change times at the last listing. Valid only for a read that continues where the last one ended. */
  private listed?: { readonly times?: ChangeTimes; readonly cursor: string };

  constructor(
    private readonly path: string,
    private readonly decoder: SourceDecoder,
    private readonly scanner: LineScanner,
  ) {}

  /** Why lines of the current file, or of earlier ones, may have been missed. */
  get fault(): string | undefined {
    const unreadable =
      this.unreadable &&
      `Lines may have been rotated to ${this.unreadable.path} before they were read. It cannot be opened, or is compressed as neither .gz nor .zst.`;
    return this.decoder.describeFault(this.path) ?? unreadable;
  }

  /** Keeps files open between reads until disposed of, except on Windows, where that can make a rotation fail. */
  keepFilesOpen(): AsyncDisposable {
    this.openFiles.keepOpen = process.platform !== 'win32';
    return this.openFiles;
  }

  async end(): Promise<LogPosition> {
    await using openFiles = new OpenLogFiles();
    return await initialLogPosition(this.path, await this.open(openFiles), this.scanner, openFiles);
  }

  /** Decodes the last lines, so that `fault` reports a wrong encoding. False if the file is missing. */
  async checkEncoding(): Promise<boolean> {
    await using openFiles = new OpenLogFiles();
    const file = await this.open(openFiles);
    await file?.tail(this.scanner);
    return file !== undefined;
  }

  /** Stops at the end of the block in which it reaches `limit` lines. Calls must not overlap. */
  async read(from: LogPosition, limit: number): Promise<LogReadResult> {
    try {
      const { current, plan, times } = await this.plan(from);
      this.updateFaults(plan, current);
      const { lines, position } = await this.readPlanned(plan, current, limit);
      const files = plan.steps.filter(({ mark }) => hasMark(position, mark)).map(({ file }) => file);
      this.openFiles.remember(files);
      this.listed = { times, cursor: JSON.stringify(position) };
      return { lines, position, isMissing: !current, paths: files.map(({ path }) => path) };
    } finally {
      await this.openFiles.close();
    }
  }

  private async plan(from: LogPosition): Promise<{ current?: LogFile; plan: ReadPlan; times?: ChangeTimes }> {
    const { path, openFiles, listed } = this;
    let current = await this.open(openFiles);
    const wasDeleted = await openFiles.refresh();
    const times = listed?.cursor === JSON.stringify(from) ? listed.times : undefined;
    const plan = wasDeleted ? undefined : await planWithoutRotation(from, current, openFiles, times);
    if (plan) return { current, plan, times };
    for (let isSecondPlan = false; ;) {
      const listedAt = Date.now();
      const rotated = await openRotated(path, current, from, openFiles);
      const now = await this.open(openFiles);
      if (now?.inode !== current?.inode) {
        // The log was rotated during the listing, so list again.
        current = now;
        continue;
      }
      const plan = await planAfterRotation(path, from, current, rotated, openFiles);
      if (isSecondPlan || !(await current?.wasTruncated()))
        return { current, plan, times: await ChangeTimes.capture(rotated.copyTargets, listedAt) };
      // The log was truncated, and the listing may lack the copy that now has its mark. A second listing has it.
      isSecondPlan = true;
      current = await this.open(openFiles);
    }
  }

  private updateFaults({ steps, unreadable }: ReadPlan, current: LogFile | undefined): void {
    const mark = steps.find(({ file }) => file === current)?.mark;
    if (mark?.offset === 0 && current?.size) this.decoder.clearFault();
    if (unreadable) this.unreadable = { path: unreadable.path, generation: mark?.generation };
    else if (mark && mark.generation !== this.unreadable?.generation) this.unreadable = undefined;
  }

  private async readPlanned(
    plan: ReadPlan,
    current: LogFile | undefined,
    limit: number,
  ): Promise<Pick<LogReadResult, 'lines' | 'position'>> {
    const lines: LogLine[] = [];
    let position = plan.start;
    for (const step of plan.steps) {
      const { file } = step;
      const { modifiedAt } = file;
      const { generation } = step.mark;
      let mark: FileMark = { ...step.mark, ...file.id, ...(file === current && { path: file.path }) };
      position = withMark(file === current ? await pruneMarks(position, plan, step) : position, mark);
      const isFinished = file !== current && (file.isCompressed || file.isDeletedFor(KEEP_DELETED_MS));
      const isComplete = isFinished || (file !== current && hasWriterLeft(step, current));
      const movedTo = ({ offset, inLongLine, sample }: LogCheckpoint): FileMark => ({
        ...mark,
        offset,
        inLongLine,
        sample,
      });
      for await (const block of file.blocks(this.scanner, mark, isComplete)) {
        for (const { checkpoint, ...line } of block.lines)
          lines.push({ ...line, generation, modifiedAt, position: withMark(position, movedTo(checkpoint)) });
        mark = movedTo(block.reached);
        if (lines.length >= limit) return { lines, position: withMark(position, mark) };
      }
      position = isFinished
        ? await withIgnored(withoutMark(position, mark), file.isDeleted ? [] : [file])
        : withMark(position, { ...mark, modifiedAt });
    }
    return { lines, position };
  }

  private async open(openFiles: OpenLogFiles): Promise<LogFile | undefined> {
    const file = await openFiles.open(await currentLogPath(this.path)).catch((error: unknown) => {
      throw new Error(`${this.path} cannot be read: ${messageOf(error)}.`, { cause: error });
    });
    // Pin the end to detect a later truncation, whose copy the listing may miss.
    await file?.pinEnd();
    return file;
  }
}

/** Drops the marks of the files written longest ago. This is safe once all but the current file have been read. */
async function pruneMarks(position: LogPosition, plan: ReadPlan, current: MarkedFile): Promise<LogPosition> {
  const earlier = plan.steps
    .filter((step) => step !== current && hasMark(position, step.mark))
    .sort((a, b) => a.file.modifiedAt - b.file.modifiedAt);
  const dropped = earlier.splice(0, Math.max(0, earlier.length + 1 - MAX_MARKS)).map(({ file }) => file);
  const kept = new Set(earlier.map(({ mark }) => mark.generation));
  const marks = position.marks.filter(({ generation }) => kept.has(generation));
  const ignored = (await withIgnored(position, dropped)).ignored.slice(0, MAX_IGNORED);
  // Ignore times in the future, which would hide the files that are rotated until then.
  const written = plan.steps.map(({ file }) => file.modifiedAt);
  const times = [position.since, plan.unreadable?.modifiedAt, ...written];
  const past = times.flatMap((time) => (time !== undefined && time <= Date.now() ? time : []));
  return { ...position, marks, ignored, since: Math.max(current.file.modifiedAt, ...past) };
}

/** Whether the writer has moved on from a rotated file, so that its last line counts even without a line ending. */
function hasWriterLeft({ file, mark }: MarkedFile, current: LogFile | undefined): boolean {
  const isCopy = file.inode !== mark.inode;
  if (isCopy || !current?.size) return isCopy;
  return file.modifiedAt <= current.createdAt || file.isQuietFor(PARTIAL_LINE_MS);
}
