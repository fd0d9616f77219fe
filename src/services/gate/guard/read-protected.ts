import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { lstat, realpath, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { classifyFsError, stampText } from '../../snapshots';
import { jsonDigest } from './baseline';
import { runnerParts } from './manifests';
import { projectPath } from './project-paths';
import { isRust, rustTestsIn } from './rust-tests';

/** A change to a larger file is detected, but no diff can be shown. */
const MAX_SHOWN_BYTES = 5 * 1024 * 1024;
/** A larger file is not read. Any write to it counts as a change. */
const MAX_READ_BYTES = 256 * 1024 * 1024;

export interface ProtectedFile {
  /** As in `FrozenFile`. */
  readonly digest: string;
  /** Differs after any write. */
  readonly stamp: string;
  readonly content?: { readonly bytes: Buffer; readonly sha256: string; readonly isLinked: boolean };
}

/**
 * Reads a path as a test runner would see it. A link's target path is part of the digest, because imports
 * resolve from there. With `names`, only those scripts or tests count. Undefined where there is no file.
 */
export async function readProtected(
  folder: string,
  path: string,
  names?: readonly string[],
): Promise<ProtectedFile | undefined> {
  const location = resolve(folder, path);
  const opaque = (what: string): ProtectedFile => ({ digest: jsonDigest(what), stamp: '' });
  try {
    const stats = await stat(location);
    if (stats.isDirectory()) return undefined;
    // Reading a pipe would never end.
    if (!stats.isFile()) return opaque('special');
    if (stats.size > MAX_READ_BYTES) return opaque(stampText(stats));
    const realPath = projectPath(folder, await realpath(location));
    const { sha256, bytes } = await readContent(location);
    const parts = names && bytes && protectedParts(path, bytes, names);
    return {
      digest: digestOfParts(realPath, sha256, parts),
      stamp: stampText(stats),
      content: bytes && { bytes, sha256, isLinked: realPath !== path },
    };
  } catch (error) {
    if (classifyFsError(error) === 'unreadable') return opaque('unreadable');
    return lstat(location).then(
      () => opaque('broken link'),
      () => undefined,
    );
  }
}

/** The digest that `readProtected` would give for a regular file with this content. */
export function digestOfContent(path: string, content: Buffer, names?: readonly string[]): string {
  const sha256 = createHash('sha256').update(content).digest('hex');
  return digestOfParts(path, sha256, names && protectedParts(path, content, names));
}

function digestOfParts(realPath: string, sha256: string, parts?: readonly unknown[]): string {
  return parts?.length === 0 ? '' : jsonDigest([realPath, parts ?? sha256]);
}

function protectedParts(path: string, bytes: Buffer, names: readonly string[]): unknown[] {
  if (!isRust(path)) return runnerParts(path, bytes, names);
  const tests = rustTestsIn(bytes.toString());
  return names.map((name) => tests.get(name));
}

async function readContent(location: string): Promise<{ sha256: string; bytes?: Buffer }> {
  const hash = createHash('sha256');
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of createReadStream(location) as AsyncIterable<Buffer>) {
    hash.update(chunk);
    size += chunk.length;
    if (size <= MAX_SHOWN_BYTES) chunks.push(chunk);
  }
  return { sha256: hash.digest('hex'), bytes: size <= MAX_SHOWN_BYTES ? Buffer.concat(chunks) : undefined };
}
