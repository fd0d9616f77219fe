// How far a log has been read. A cursor is a `LogPosition` as JSON.
import type { LogCheckpoint, LogFile, LogFileId, LogFingerprint } from './log-file';

/** Every cursor contains all marks and ignored files, so these limits keep cursors small. */
export const MAX_MARKS = 8;
export const MAX_IGNORED = 12;

/** How far one file has been read. */
export interface FileMark extends LogCheckpoint, LogFileId {
  /** Numbers the files, so that lines at the same offset get different ids. A file keeps it through rotation. */
  readonly generation: number;
  /** The name to which rotation adds a suffix. Absent in format 1. */
  readonly path?: string;
  /** The file's modification time when it was last read to its end. */
  readonly modifiedAt?: number;
  /** Recent copies of the log. After a truncation, only these identify a copy that ends before this mark. */
  readonly copies?: readonly LogFingerprint[];
}

export interface LogPosition {
  /** A mark for each file that may still grow. The last mark is for the file that was reached last. */
  readonly marks: readonly FileMark[];
  readonly nextGeneration: number;
  /** Neighbouring files that have nothing to read, whatever their modification times. Newest first. */
  readonly ignored: readonly LogFingerprint[];
  /** A file without a mark has no unread lines if it is older than this. Absent in format 1. */
  readonly since?: number;
}

export const LOG_START: LogPosition = { marks: [], nextGeneration: 0, ignored: [] };

interface Format1 {
  readonly generation: number;
  readonly place?: LogCheckpoint & LogFileId;
}

export function parseLogCursor(cursor: string): LogPosition {
  const stored = JSON.parse(cursor) as LogPosition | Format1;
  if ('marks' in stored) return stored;
  const { generation, place: checkpoint } = stored;
  if (!checkpoint) return { marks: [], nextGeneration: generation, ignored: [] };
  return { marks: [{ ...checkpoint, generation }], nextGeneration: generation + 1, ignored: [] };
}

export function createMark(file: LogFile, generation: number, checkpoint: LogCheckpoint): FileMark {
  return { generation, ...file.id, path: file.path, ...checkpoint };
}

export function hasMark({ marks }: LogPosition, { generation }: FileMark): boolean {
  return marks.some((mark) => mark.generation === generation);
}

export function withMark(position: LogPosition, mark: FileMark): LogPosition {
  const { marks, nextGeneration } = position;
  const index = marks.findIndex(({ generation }) => generation === mark.generation);
  return {
    ...position,
    marks: index < 0 ? [...marks, mark] : marks.with(index, mark),
    nextGeneration: Math.max(nextGeneration, mark.generation + 1),
  };
}

export function withoutMark(position: LogPosition, { generation }: FileMark): LogPosition {
  return { ...position, marks: position.marks.filter((mark) => mark.generation !== generation) };
}

/** `files` are oldest first. */
export async function withIgnored(position: LogPosition, files: readonly LogFile[]): Promise<LogPosition> {
  const taken = await Promise.all(files.slice(-MAX_IGNORED).map((file) => file.fingerprint()));
  // Merge with the earlier fingerprint: a compressed file's end is known only to the read that unpacked it.
  const added = taken
    .flatMap((each) => each ?? [])
    .map((each) => ({
      ...position.ignored.find(({ identity, head }) => identity === each.identity && head === each.head),
      ...each,
    }))
    .reverse();
  const kept = position.ignored.filter(({ identity }) => !added.some((each) => each.identity === identity));
  return { ...position, ignored: [...added, ...kept] };
}
