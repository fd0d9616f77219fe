import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';

const CHECKSUM_BYTES = 4;

export interface LoadedBundle {
  readonly exports: unknown;
  /** Absent if the cache was used. Call it once the code has run, so that it holds the functions that were called. */
  readonly createCache?: () => Buffer;
}

/**
 * Runs a CommonJS bundle from the bytecode in `cachePath`, if that was made from this source by this V8. Node's own
 * compile cache cannot be used: it would turn on for every extension in the host.
 */
export function loadBundle(path: string, cachePath: string): LoadedBundle {
  const source = readFileSync(path);
  // V8 checks its own version, but neither the source's text nor whether the bytecode is damaged.
  const checksumOf = (bytecode: Buffer): number => crc32(bytecode, crc32(source));
  const cachedData = readBytecode(cachePath, checksumOf);
  const script = new Script(`(function (module, require) {${source.toString()}\n})`, {
    filename: path,
    cachedData,
  });
  const module = { exports: {} };
  (script.runInThisContext() as (...args: unknown[]) => void)(module, requireOnceFrom(path));
  if (cachedData && !script.cachedDataRejected) return module;

  function createCache(): Buffer {
    const bytecode = script.createCachedData();
    const checksum = Buffer.alloc(CHECKSUM_BYTES);
    checksum.writeUInt32BE(checksumOf(bytecode));
    return Buffer.concat([checksum, bytecode]);
  }
  return { ...module, createCache };
}

/** A bundle asks for `node:path` again for each of its files, and the editor's hooks make every `require` slow. */
function requireOnceFrom(path: string): (id: string) => unknown {
  const load = createRequire(path);
  const loaded = new Map<string, unknown>();
  return (id) => {
    if (!loaded.has(id)) loaded.set(id, load(id));
    return loaded.get(id);
  };
}

function readBytecode(cachePath: string, checksumOf: (bytecode: Buffer) => number): Buffer | undefined {
  try {
    const cache = readFileSync(cachePath);
    const bytecode = cache.subarray(CHECKSUM_BYTES);
    return cache.readUInt32BE() === checksumOf(bytecode) ? bytecode : undefined;
  } catch {
    return undefined;
  }
}
