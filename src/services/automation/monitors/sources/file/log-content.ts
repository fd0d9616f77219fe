// The bytes of a log, whether it is plain or was compressed after rotation.
import type { FileHandle } from 'node:fs/promises';
import { extname } from 'node:path';
import { pipeline, type Transform } from 'node:stream';
import * as zlib from 'node:zlib';
import { messageOf } from '../../../../../shared/errors';
import { COMPRESSED_SUFFIX } from './log-names';

const CHUNK_BYTES = 256 * 1024;
/** A compressed file cannot be read backwards, so this many bytes before the read position are kept. */
const KEPT_BYTES = 64 * 1024;

const DECOMPRESSORS: Readonly<Record<string, () => Transform>> = {
  '.gz': () => zlib.createGunzip({ chunkSize: CHUNK_BYTES }),
  '.zst': () => zlib.createZstdDecompress({ chunkSize: CHUNK_BYTES }),
};

export interface LogContent {
  readonly isCompressed: boolean;
  /** Known once a compressed file has been unpacked to its end. */
  readonly unpackedLength?: number;
  /** Fills `buffer` from that position, and returns the part that it could fill. */
  read(buffer: Buffer, position: number): Promise<Buffer>;
  /** The content's length, or `limit` if that is less. A compressed file is unpacked that far. */
  lengthUpTo(limit: number): Promise<number>;
  close(): void;
}

/** `start` means that the first content is a prefix of the second. */
export type Comparison = 'same' | 'start' | 'different';

/**
 * Compares the 64 KB before each power of two and before the end, which covers the first 128 KB in full. Little of a
 * plain file is read, and a compressed one is unpacked at most twice as far as the two agree.
 */
export async function compareContent(one: LogContent, other: LogContent, limit: number): Promise<Comparison> {
  for (let end = KEPT_BYTES; end / 2 < limit; end *= 2) {
    const length = await one.lengthUpTo(end);
    const start = Math.max(0, length - KEPT_BYTES);
    const bytes = await one.read(Buffer.allocUnsafe(length - start), start);
    const others = await other.read(Buffer.allocUnsafe(bytes.length + 1), start);
    if (!bytes.equals(others.subarray(0, bytes.length))) return 'different';
    if (length < end) return others.length > bytes.length ? 'start' : 'same';
  }
  return 'same';
}

export function isReadableFormat(path: string): boolean {
  return !COMPRESSED_SUFFIX.test(path) || extname(path) in DECOMPRESSORS;
}

export function openLogContent(handle: FileHandle, path: string): LogContent {
  const decompressor = DECOMPRESSORS[extname(path)];
  if (decompressor) return new CompressedContent(handle, path, decompressor);
  return {
    isCompressed: false,
    read: async (buffer, position) => buffer.subarray(0, (await handle.read(buffer, { position })).bytesRead),
    lengthUpTo: async (limit) => Math.min(limit, (await handle.stat()).size),
    close() {},
  };
}

class CompressedContent implements LogContent {
  readonly isCompressed = true;
  unpackedLength?: number;
  private stream?: Transform;
  private chunks?: AsyncIterator<Buffer>;
  private window: Buffer = Buffer.alloc(0);
  private windowStart = 0;

  constructor(
    private readonly handle: FileHandle,
    private readonly path: string,
    private readonly decompressor: () => Transform,
  ) {}

  async read(buffer: Buffer, position: number): Promise<Buffer> {
    if (!this.chunks || position < this.windowStart) {
      this.close();
      [this.chunks, this.window, this.windowStart] = [this.decompress(), Buffer.alloc(0), 0];
    }
    while (this.windowStart + this.window.length < position + buffer.length) {
      const chunk = await this.chunks.next().catch((error: unknown) => {
        throw new Error(`${this.path} cannot be unpacked: ${messageOf(error)}.`, { cause: error });
      });
      if (chunk.done) {
        this.unpackedLength = this.windowStart + this.window.length;
        break;
      }
      const passed = Math.max(0, Math.min(this.window.length, position - this.windowStart) - KEPT_BYTES);
      this.window = Buffer.concat([this.window.subarray(passed), chunk.value]);
      this.windowStart += passed;
    }
    return buffer.subarray(0, this.window.subarray(position - this.windowStart).copy(buffer));
  }

  async lengthUpTo(limit: number): Promise<number> {
    await this.read(Buffer.alloc(0), limit);
    return Math.min(limit, this.windowStart + this.window.length);
  }

  close(): void {
    this.stream?.destroy();
  }

  private decompress(): AsyncIterator<Buffer> {
    // The callback can ignore errors: they also reach the reader of the stream.
    this.stream = pipeline(this.compressed(), this.decompressor(), () => {});
    return this.stream[Symbol.asyncIterator]();
  }

  /** Avoids the handle's own stream, which would close the handle when it is destroyed. */
  private async *compressed(): AsyncGenerator<Buffer> {
    for (let position = 0; ; position += CHUNK_BYTES) {
      const { buffer, bytesRead } = await this.handle.read(Buffer.allocUnsafe(CHUNK_BYTES), { position });
      if (bytesRead === 0) return;
      yield buffer.subarray(0, bytesRead);
    }
  }
}
