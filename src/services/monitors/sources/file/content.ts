// The bytes of a log, whether it is plain or was compressed after rotation.
import type { FileHandle } from 'node:fs/promises';
import { extname } from 'node:path';
import { pipeline, type Transform } from 'node:stream';
import * as zlib from 'node:zlib';
import { messageOf } from '../../../../shared/errors';
import { COMPRESSED } from './log-names';

const CHUNK_BYTES = 256 * 1024;
/** A compressed file cannot be read backwards, so this much is kept of what has been passed. */
const KEPT_BYTES = 4096;

const DECOMPRESSORS: Readonly<Record<string, () => Transform>> = {
  '.gz': () => zlib.createGunzip({ chunkSize: CHUNK_BYTES }),
  '.zst': () => zlib.createZstdDecompress({ chunkSize: CHUNK_BYTES }),
};

export interface Content {
  readonly isCompressed: boolean;
  /** Fills `buffer` from that position, and returns the part that it could fill. */
  read(buffer: Buffer, position: number): Promise<Buffer>;
  close(): void;
}

/** False if it is compressed in a format that we cannot unpack. */
export function canRead(path: string): boolean {
  return !COMPRESSED.test(path) || extname(path) in DECOMPRESSORS;
}

export function contentOfFile(handle: FileHandle, path: string): Content {
  const decompressor = DECOMPRESSORS[extname(path)];
  if (decompressor) return new CompressedContent(handle, path, decompressor);
  return {
    isCompressed: false,
    read: async (buffer, position) => buffer.subarray(0, (await handle.read(buffer, { position })).bytesRead),
    close() {},
  };
}

class CompressedContent implements Content {
  readonly isCompressed = true;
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
      if (chunk.done) break;
      const passed = Math.min(this.window.length, Math.max(0, position - KEPT_BYTES - this.windowStart));
      this.window = Buffer.concat([this.window.subarray(passed), chunk.value]);
      this.windowStart += passed;
    }
    return buffer.subarray(0, this.window.subarray(position - this.windowStart).copy(buffer));
  }

  close(): void {
    this.stream?.destroy();
  }

  private decompress(): AsyncIterator<Buffer> {
    // An error also reaches whoever reads.
    this.stream = pipeline(this.compressed(), this.decompressor(), () => {});
    return this.stream[Symbol.asyncIterator]();
  }

  /** Not the handle's own stream, which closes the handle when it is destroyed. */
  private async *compressed(): AsyncGenerator<Buffer> {
    for (let position = 0; ; position += CHUNK_BYTES) {
      const { buffer, bytesRead } = await this.handle.read(Buffer.allocUnsafe(CHUNK_BYTES), { position });
      if (bytesRead === 0) return;
      yield buffer.subarray(0, bytesRead);
    }
  }
}
