import {
  closeSync,
  constants,
  fstatSync,
  openSync,
  readFileSync,
  readlinkSync,
  readSync,
  type Stats,
} from 'node:fs';
import type { ObjectStore } from '../store/object-store';
import { omittedNode, type FileNode, type OmittedNode } from '../store/snapshot-tree';
import { classifyFsError, stampText } from './stamps';

/** The path may have become a link or a pipe since its `lstat`. Windows has neither flag. */
const FLAGS = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0);

/** Stores what is at `path`. Undefined if it has vanished. */
export function storeFile(
  objects: ObjectStore,
  path: string,
  stats: Stats,
  maxBytes: number,
): FileNode | undefined {
  const omit = (reason: OmittedNode['reason']): OmittedNode => omittedNode(reason, stampText(stats));
  const isLink = stats.isSymbolicLink();
  if (stats.isDirectory()) return undefined;
  // Using a socket or a pipe moves its times, and is no change.
  if (!isLink && !stats.isFile()) return omittedNode('special');
  if (!isLink && stats.size > maxBytes) return omit('tooLarge');

  let bytes: Buffer | undefined;
  try {
    bytes = isLink ? readlinkSync(path, 'buffer') : readBytes(path, stats.size, maxBytes);
  } catch (error) {
    return classifyFsError(error) === 'gone' ? undefined : omit('unreadable');
  }
  if (!bytes) return omit('tooLarge');
  const blob = objects.add(bytes);
  return isLink ? { kind: 'symlink', blob } : { kind: 'file', blob, mode: stats.mode & 0o7777 };
}

/** Undefined if the file has grown past the limit. */
export function readBytes(path: string, size: number, maxBytes: number): Buffer | undefined {
  const file = openSync(path, FLAGS);
  try {
    // Asking for one byte more shows, in a single call, whether the size has changed.
    const buffer = Buffer.allocUnsafe(size + 1);
    if (readSync(file, buffer, 0, size + 1, 0) === size) return buffer.subarray(0, size);
    return fstatSync(file).size > maxBytes ? undefined : readFileSync(file);
  } finally {
    closeSync(file);
  }
}
