import { messageOf } from '../../../../shared/errors';
import type { Decoder } from '../encoding';
import type { Line, LineScanner } from '../lines';
import { LogFile, type Fingerprint, type Place } from './log-file';
import { currentPath, pathsInSubfolders } from './log-names';
import { RotatedFiles } from './rotation';

export interface Position {
  /** Counts the times that reading began again, so that a line at the same offset gets another id. */
  readonly generation: number;
  /** Absent until the file exists. */
  readonly place?: Place;
  /** Without a place: when the file was found to be missing. */
  readonly missingAt?: number;
  /** The files that lay beside the log when reading reached it. */
  readonly older?: readonly Fingerprint[];
}

export interface LogLine extends Line {
  readonly position: Position;
  readonly modifiedAt: number;
}

export interface LogReading {
  readonly lines: readonly LogLine[];
  readonly position: Position;
  /** The real path of the file that is being written, unless there is none. */
  readonly currentPath?: string;
}

/** Where reading goes on: `files` are in order, and the first has the place if `hasPlace`. */
interface Route {
  readonly files: readonly LogFile[];
  readonly hasPlace: boolean;
  readonly rotated?: RotatedFiles;
}

/** Reads a log's lines in order, across the files that rotation makes of it. */
export class LogReader {
  /** The file that was read last. While it is open, its rest can be read wherever it is moved, and after its deletion. */
  private held?: LogFile;
  private mayHold = false;
  /** A compressed file whose end is this place. Finding that out again would take all of it. */
  private finished?: { readonly stamp: string; readonly place: Place };
  private unreadable?: string;

  constructor(
    private readonly path: string,
    private readonly decoder: Decoder,
    private readonly scanner: LineScanner,
  ) {}

  /** Why lines of the present file, or of the one before it, may have been missed. */
  get fault(): string | undefined {
    return this.decoder.faultOf(this.path) ?? this.unreadable;
  }

  /** Until disposed of. Not on Windows, where an open file can make its rotation fail. */
  holdFiles(): AsyncDisposable {
    this.mayHold = process.platform !== 'win32';
    return {
      [Symbol.asyncDispose]: () => {
        this.mayHold = false;
        return this.hold(undefined);
      },
    };
  }

  async end(): Promise<Position> {
    await using file = await this.open();
    const missingAt = Date.now();
    await using rotated = await RotatedFiles.open(this.path, { path: file?.path }, file);
    const older = await rotated.fingerprints();
    if (!file) return { generation: 0, missingAt, older };
    const place = await file.end(this.scanner);
    // What was rotated before now is old, however recent it is beside an empty file.
    return { generation: 0, older, place: place.offset > 0 ? place : { ...place, modifiedAt: Date.now() } };
  }

  /** Decodes the last lines, so that `fault` tells of a wrong encoding. False if the file is missing. */
  async examine(): Promise<boolean> {
    await using file = await this.open();
    await file?.tail(this.scanner);
    return file !== undefined;
  }

  /** Stops at the end of the block in which it has `limit` lines. Never call it twice at once. */
  async read(from: Position, limit: number): Promise<LogReading> {
    const current = await this.open();
    let reading: LogReading | undefined;
    try {
      reading = await this.readFrom(from, current, limit);
      if (reading) return { ...reading, currentPath: current?.path };
    } finally {
      if (current && this.mayHold && reading?.position.place?.inode === current.inode)
        await this.hold(current);
      else await current?.[Symbol.asyncDispose]();
      if (this.held?.isDeleted && reading && reading.lines.length < limit) await this.hold(undefined);
    }
    return this.read(from, limit);
  }

  /** Nothing if the log was rotated just now, so that `current` may be among the rotated files. */
  private async readFrom(
    from: Position,
    current: LogFile | undefined,
    limit: number,
  ): Promise<LogReading | undefined> {
    const { place, missingAt, older } = from;
    const last = current ? [current] : [];
    const goesOn = place !== undefined && current !== undefined && (await current.continues(place));
    const isSame = goesOn && place.inode === current.inode;
    // The start of a file is like the start of any other, so there rotated files must be looked at too.
    if (isSame && place.offset > 0) return this.follow({ files: last, hasPlace: true }, from, current, limit);

    await using rotated = await RotatedFiles.open(
      this.path,
      place ?? { modifiedAt: missingAt },
      current,
      older,
    );
    const follow = (earlier: readonly LogFile[], hasPlace: boolean): Promise<LogReading> =>
      this.follow({ files: [...earlier, ...last], hasPlace, rotated }, from, current, limit);
    await using now = await this.open();
    if (now?.inode !== current?.inode) return undefined;
    if (!place) return await follow(await rotated.createdAfter(missingAt), false);

    const { held, finished } = this;
    await held?.refresh();
    const search = {
      mayBeCopy: !goesOn,
      knownStamp: finished?.place.sample === place.sample ? finished.stamp : undefined,
    };
    const found = await rotated.from(place, search);
    if (found) this.unreadable = undefined;
    if (found) return await follow(found, true);
    // Also with another inode, which is how an editor saves.
    if (goesOn && place.offset > 0) return await follow([], true);
    for (const path of isSame ? [] : await pathsInSubfolders(place.path ?? this.path)) {
      await using archived = await RotatedFiles.open(path, place, current, older);
      const files = await archived.from(place, search);
      if (files) return await follow(files, true);
    }
    if (held?.inode === place.inode && held.inode !== current?.inode && (await held.continues(place)))
      return await follow([held, ...(await rotated.modifiedAfter(held.modifiedAt))], true);

    const unreadable = rotated.unreadableAfter(place.modifiedAt);
    if (unreadable)
      this.unreadable = `Lines were rotated to ${unreadable.path} before they were read, and only .gz and .zst can be unpacked.`;
    const later = await (place.offset > 0
      ? rotated.modifiedAfter(place.modifiedAt)
      : rotated.createdAfter(place.modifiedAt));
    return await follow(later, isSame && later.length === 0);
  }

  /** The position moves on to a file only with a line of it, so that the one before can still be found. */
  private async follow(
    { files, hasPlace, rotated }: Route,
    from: Position,
    current: LogFile | undefined,
    limit: number,
  ): Promise<LogReading> {
    // Until the new file has something, its writer may still be adding to the old one.
    const hasMovedOn = (current?.size ?? 0) > 0;
    if (hasMovedOn && !(hasPlace && files[0] === current)) this.decoder.forgetFault();
    const lines: LogLine[] = [];
    let position = from;
    for (const [index, file] of files.entries()) {
      const place = index === 0 && hasPlace ? from.place : undefined;
      if (file.stamp === this.finished?.stamp && place?.offset === this.finished.place.offset) continue;
      const generation = position.generation + (place || !position.place ? 0 : 1);
      const isComplete = file.isCompressed || (file !== current && hasMovedOn);
      const older = file === current && hasMovedOn && rotated ? await rotated.fingerprints() : from.older;
      for await (const block of file.blocks(this.scanner, place ?? { offset: 0 }, isComplete)) {
        for (const { place: behind, ...line } of block.lines)
          lines.push({
            ...line,
            position: { generation, place: behind, older },
            modifiedAt: file.modifiedAt,
          });
        position = { generation, place: block.reached, older };
        if (lines.length >= limit) return { lines, position };
      }
      if (file.isCompressed && position.place) this.finished = { stamp: file.stamp, place: position.place };
    }
    // The place is gone for good, and the same bytes must not pass for it when they are written again.
    const isLost = !hasPlace && position === from && from.place?.offset;
    if (current && isLost)
      position = { ...from, generation: from.generation + 1, place: await current.placeAt({ offset: 0 }) };
    return { lines, position };
  }

  private async hold(file: LogFile | undefined): Promise<void> {
    const { held } = this;
    this.held = file;
    await held?.[Symbol.asyncDispose]();
  }

  private async open(): Promise<LogFile | undefined> {
    return LogFile.open(await currentPath(this.path)).catch((error: unknown) => {
      throw new Error(`${this.path} cannot be read: ${messageOf(error)}.`, { cause: error });
    });
  }
}
