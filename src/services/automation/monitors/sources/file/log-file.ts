import { constants, type BigIntStats } from 'node:fs';
import { open, realpath, type FileHandle } from 'node:fs/promises';
import { digest } from '../digest';
import type { Line, LineScanner, Offset } from '../lines';
import { compareContents, contentOfFile, type Comparison, type Content } from './content';

/** Node keeps a text of 1 MB or more outside the heap, where each one brings a full garbage collection closer. */
const BLOCK_BYTES = 960 * 1024;
const SAMPLE_BYTES = 256;
const PAGE_BYTES = 4096;
export const HEAD_BYTES = 256 * 1024;

/** A place between two lines. */
export interface Place extends Offset {
  /** A digest of the bytes before it, by which the place is known again, also in a copy. */
  readonly sample: string;
}

export const START: Place = { offset: 0, sample: digest('') };

export interface FileId {
  readonly inode: string;
  /** An inode alone is soon given to another file. Absent in format 1. */
  readonly bornAt?: number;
}

/** Knows a file again under another name, and in a copy that is plain or compressed. */
export interface Fingerprint {
  readonly identity: string;
  /** Of its first bytes. */
  readonly length: number;
  readonly head: string;
  /** Of a file that is longer than its head, unless it would have to be unpacked for that. */
  readonly end?: Place;
  /** Another file with these bytes is not taken for a copy. */
  readonly isOnlyItself?: boolean;
}

/** An open file, which stays the same one whatever happens to its name. */
export class LogFile implements AsyncDisposable {
  private readonly content: Content;
  private unpackedHead?: Promise<Buffer>;
  private pinnedEnd?: Place;

  private constructor(
    private readonly handle: FileHandle,
    /** With links resolved. */
    readonly path: string,
    private stats: BigIntStats,
  ) {
    this.content = contentOfFile(handle, path);
  }

  /** Nothing if there is no such file. */
  static async open(path: string): Promise<LogFile | undefined> {
    let handle: FileHandle | undefined;
    try {
      const real = await realpath(path);
      // Opening a pipe would otherwise wait for its writer.
      handle = await open(real, constants.O_RDONLY | constants.O_NONBLOCK);
      const stats = await handle.stat({ bigint: true });
      if (!stats.isFile()) throw new Error('it is not a regular file');
      return new LogFile(handle, real, stats);
    } catch (error) {
      await handle?.close();
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
      throw error;
    }
  }

  get inode(): string {
    return String(this.stats.ino);
  }

  get id(): FileId {
    return { inode: this.inode, bornAt: Number(this.stats.birthtimeMs) };
  }

  get modifiedAt(): number {
    return Number(this.stats.mtimeMs);
  }

  /** Not every file system knows. */
  get createdAt(): number {
    return Number(this.stats.birthtimeMs) || this.modifiedAt;
  }

  /** On disk. */
  get size(): number {
    return Number(this.stats.size);
  }

  get isCompressed(): boolean {
    return this.content.isCompressed;
  }

  get isDeleted(): boolean {
    return this.stats.nlink === 0n;
  }

  isQuietFor(ms: number): boolean {
    return Date.now() - this.modifiedAt > ms;
  }

  /** And not written to either. */
  isDeletedFor(ms: number): boolean {
    return this.isDeleted && Date.now() - Number(this.stats.ctimeMs) > ms;
  }

  /** Some systems give a birth time that changes, so it counts only where no bytes can tell. */
  is({ inode, bornAt, offset }: FileId & Offset): boolean {
    return inode === this.inode && (offset > 0 || bornAt === undefined || bornAt === this.id.bornAt);
  }

  async refresh(): Promise<void> {
    this.stats = await this.handle.stat({ bigint: true });
    this.pinnedEnd = undefined;
  }

  /** After this, `blocks` stops if the file is truncated, even if the bytes that were read are written again. */
  async pinEnd(): Promise<void> {
    if (!this.isCompressed) this.pinnedEnd = await this.placeAt({ offset: this.size });
  }

  /** Since its end was pinned. */
  async wasTruncated(): Promise<boolean> {
    return this.pinnedEnd !== undefined && !(await this.continues(this.pinnedEnd));
  }

  async placeAt(at: Offset): Promise<Place> {
    return placeBehind(await this.bytes(Math.max(0, at.offset - SAMPLE_BYTES), at.offset), at);
  }

  /** Whether it has the bytes that came before the place. */
  async continues({ offset, sample }: Place): Promise<boolean> {
    if (this.isCompressed) await this.head();
    return (await this.placeAt({ offset })).sample === sample;
  }

  /** Nothing if it cannot be unpacked yet. */
  async fingerprint(): Promise<Fingerprint | undefined> {
    const head = await this.head().catch(() => undefined);
    if (!head) return undefined;
    // A job may log the same few lines each day, and a compressed file is not compressed again.
    const isOnlyItself = isHole(head) || (this.isCompressed && head.length < PAGE_BYTES) || undefined;
    const offset = this.isCompressed ? (this.content.unpackedLength ?? 0) : this.size;
    const end = offset > head.length && { end: await this.placeAt({ offset }) };
    return { identity: this.identity, length: head.length, head: digest(head), ...end, isOnlyItself };
  }

  /** The very same file may have grown. Any other must end where the known one did, since many logs begin alike. */
  async matchesAny(fingerprints: readonly Fingerprint[]): Promise<boolean> {
    if (fingerprints.length === 0) return false;
    const start = await this.head();
    const whole = digest(start);
    for (const { identity, length, head, end, isOnlyItself } of fingerprints) {
      const isItself = identity === this.identity;
      if (isItself ? digest(start.subarray(0, length)) !== head : isOnlyItself || whole !== head) continue;
      if (!end || (isItself && this.isCompressed)) return true;
      if (!(await this.continues(end))) continue;
      if (isItself || (await this.content.lengthUpTo(end.offset + 1)) === end.offset) return true;
    }
    return false;
  }

  /** Up to about `limit` bytes. */
  async compare(other: LogFile, limit = Infinity): Promise<Comparison> {
    // Contents of their own, so that a compressed file stays unpacked as far as it has been read.
    const [mine, theirs] = [contentOfFile(this.handle, this.path), contentOfFile(other.handle, other.path)];
    try {
      return await compareContents(mine, theirs, limit);
    } finally {
      mine.close();
      theirs.close();
    }
  }

  /** A copy is shorter only if the original was written to afterwards. */
  async isCopyOf(original: LogFile, limit?: number): Promise<boolean> {
    if (isHole(await this.head())) return false;
    const comparison = await this.compare(original, limit);
    return comparison === 'same' || (comparison === 'start' && this.modifiedAt <= original.modifiedAt);
  }

  /** Behind the last whole line. */
  async end(scanner: LineScanner): Promise<Place> {
    for (let end = this.size; end > 0;) {
      const start = Math.floor((end - 1) / BLOCK_BYTES) * BLOCK_BYTES;
      const ending = scanner.endOfLastLine(await this.bytes(start, end));
      if (ending > 0) return this.placeAt({ offset: start + ending });
      end = start;
    }
    return this.placeAt({ offset: 0 });
  }

  /** Its last lines, or all of a short file. */
  async tail(scanner: LineScanner): Promise<Line[]> {
    const offset = Math.max(0, Math.floor(this.size / PAGE_BYTES) - 1) * PAGE_BYTES;
    return scanner.scan(await this.bytes(offset, this.size), { offset, inLongLine: offset > 0 }, false).lines;
  }

  /** Yields the lines of each block, each with the place behind it, and the place that the block has reached. */
  async *blocks(
    scanner: LineScanner,
    start: Place,
    isComplete: boolean,
  ): AsyncGenerator<{ lines: (Line & { place: Place })[]; reached: Place }> {
    if (this.isCompressed) await this.head();
    const size = this.isCompressed ? Infinity : this.size;
    // The encoding may have been another one when the place was stored.
    const aligned = start.offset + (start.offset % scanner.unitBytes);
    let from: Offset = { offset: aligned || (await this.endOfHole()), inLongLine: start.inLongLine };
    let sample = aligned > 0 && aligned === start.offset ? start.sample : undefined;
    const buffer = Buffer.allocUnsafe(SAMPLE_BYTES + Math.max(0, Math.min(BLOCK_BYTES, size - from.offset)));
    for (let isLast = from.offset >= size; !isLast;) {
      // Samples come from the same read as the lines, since the file may be truncated at any moment.
      const position = Math.max(0, from.offset - SAMPLE_BYTES);
      const read = await this.content.read(buffer.subarray(0, size - position), position);
      const placeAt = (at: Offset): Place =>
        placeBehind(read.subarray(0, at.offset - position).subarray(-SAMPLE_BYTES), at);
      if (sample && placeAt(from).sample !== sample) return;
      if (await this.wasTruncated()) return;
      isLast = read.length < buffer.length || position + read.length >= size;
      const { lines, next } = scanner.scan(read.subarray(from.offset - position), from, isComplete && isLast);
      // A hole looks the same in every file, so it cannot mark a place.
      const isInHole = isHole(read.subarray(0, next.offset - position).subarray(-SAMPLE_BYTES));
      if (next.offset > from.offset && !isInHole)
        yield {
          lines: lines.map((line) => ({ ...line, place: placeAt(line.next) })),
          reached: placeAt(next),
        };
      [from, sample] = [next, placeAt(next).sample];
    }
  }

  [Symbol.asyncDispose](): Promise<void> {
    this.content.close();
    return this.handle.close();
  }

  private get identity(): string {
    return `${this.inode}:${this.stats.birthtimeMs}`;
  }

  /** That of a compressed file is kept, since going back to it would mean unpacking all again. */
  private head(): Promise<Buffer> {
    return this.isCompressed ? (this.unpackedHead ??= this.bytes(0, HEAD_BYTES)) : this.bytes(0, HEAD_BYTES);
  }

  /** A writer that does not append goes on at its old offset after a truncation, behind NULs that need no reading. */
  private async endOfHole(): Promise<number> {
    const isEmptyPage = async (page: number): Promise<boolean> =>
      isHole(await this.bytes(page * PAGE_BYTES, (page + 1) * PAGE_BYTES));
    if (this.isCompressed || this.size < PAGE_BYTES || !(await isEmptyPage(0))) return 0;
    let [empty, written] = [0, Math.ceil(this.size / PAGE_BYTES)];
    while (written - empty > 1) {
      const middle = Math.floor((empty + written) / 2);
      if (await isEmptyPage(middle)) empty = middle;
      else written = middle;
    }
    return written * PAGE_BYTES;
  }

  private bytes(start: number, end: number): Promise<Buffer> {
    return this.content.read(Buffer.allocUnsafe(end - start), start);
  }
}

function placeBehind(before: Buffer, at: Offset): Place {
  return { ...at, sample: digest(before) };
}

function isHole(bytes: Buffer): boolean {
  return bytes.every((byte) => byte === 0);
}
