import { constants } from 'node:fs';
import { open, type FileHandle } from 'node:fs/promises';
import { digest } from '../digest';
import { MAX_LINE_BYTES } from '../line-events';
import { linesOf, type Line } from '../lines';

const CHUNK_BYTES = 64 * 1024;
const SAMPLE_BYTES = 256;

/** A place between two lines. */
export interface Place {
  readonly inode: string;
  readonly offset: number;
  /** A digest of the bytes before it, by which the place is known again, also in a copy. */
  readonly sample: string;
}

/** An open file, which stays the same one whatever happens to its name. */
export class LogFile implements AsyncDisposable {
  private constructor(
    private readonly handle: FileHandle,
    readonly inode: string,
    readonly modifiedAt: number,
    readonly size: number,
  ) {}

  /** Nothing if there is no such file. */
  static async open(path: string): Promise<LogFile | undefined> {
    // Opening a pipe would otherwise wait for its writer.
    const handle = await open(path, constants.O_RDONLY | constants.O_NONBLOCK).catch((error: unknown) => {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    });
    if (!handle) return undefined;
    try {
      const stats = await handle.stat({ bigint: true });
      if (!stats.isFile()) throw new Error('it is not a regular file');
      const file = new LogFile(handle, String(stats.ino), Number(stats.mtimeMs), Number(stats.size));
      if (/^(fffe|feff)/.test((await file.bytes(0, 2)).toString('hex')))
        throw new Error('it is UTF-16, and must be written as UTF-8');
      return file;
    } catch (error) {
      await handle.close();
      throw error;
    }
  }

  async placeAt(offset: number): Promise<Place> {
    const before = await this.bytes(Math.max(0, offset - SAMPLE_BYTES), offset);
    return { inode: this.inode, offset, sample: digest(before) };
  }

  /** Whether it has the bytes that came before the place. */
  async continues({ offset, sample }: Place): Promise<boolean> {
    return offset <= this.size && (await this.placeAt(offset)).sample === sample;
  }

  /** Behind the last whole line. */
  async end(): Promise<Place> {
    for (let end = this.size; end > 0; end -= CHUNK_BYTES) {
      const start = Math.max(0, end - CHUNK_BYTES);
      const ending = (await this.bytes(start, end)).lastIndexOf('\n');
      if (ending >= 0) return this.placeAt(start + ending + 1);
    }
    return this.placeAt(0);
  }

  lines(start: number, isComplete: boolean): AsyncGenerator<Line[]> {
    return linesOf(this.chunks(start), { start, isComplete, maxBytes: MAX_LINE_BYTES });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.handle.close();
  }

  private async *chunks(start: number): AsyncGenerator<Buffer> {
    for (let from = start; from < this.size; from += CHUNK_BYTES)
      yield this.bytes(from, Math.min(this.size, from + CHUNK_BYTES));
  }

  private async bytes(start: number, end: number): Promise<Buffer> {
    const { buffer, bytesRead } = await this.handle.read(Buffer.alloc(end - start), { position: start });
    return buffer.subarray(0, bytesRead);
  }
}
