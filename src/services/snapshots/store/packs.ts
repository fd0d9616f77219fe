import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import type { BlobId } from '../types';

/** Small files compress far better and faster together, and reading one still takes under a millisecond. */
export const PACK_BYTES = 256 * 1024;

export interface Pack {
  readonly members: readonly { readonly id: BlobId; readonly start: number; readonly size: number }[];
  /** The size before compression. */
  readonly size: number;
  readonly data: Buffer;
}

export function compressPack(bytes: Uint8Array): Buffer {
  return zstdCompressSync(bytes, {
    chunkSize: Math.min(bytes.length + 1024, PACK_BYTES),
    params: { [constants.ZSTD_c_compressionLevel]: 1, [constants.ZSTD_c_checksumFlag]: 1 },
  });
}

/** Undefined if the pack is damaged. */
export function decompressPack(data: Uint8Array, size: number): Buffer | undefined {
  try {
    // A chunk large enough for the whole pack avoids a copy.
    const content = zstdDecompressSync(data, { chunkSize: size + 1024 });
    return content.length === size ? content : undefined;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code?.startsWith('Z')) return undefined;
    throw error;
  }
}

export function buildPack(objects: readonly (readonly [BlobId, Uint8Array])[]): Pack {
  let size = 0;
  const members = objects.map(([id, { length }]) => {
    const start = size;
    size += length;
    return { id, start, size: length };
  });
  return { members, size, data: compressPack(Buffer.concat(objects.map(([, bytes]) => bytes))) };
}
