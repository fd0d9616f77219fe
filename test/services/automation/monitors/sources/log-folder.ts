import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync, zstdCompressSync } from 'node:zlib';
import { contextIn, follow } from './fixture';

const COMPRESSORS = { gz: gzipSync, zst: zstdCompressSync, xz: gzipSync };

/** Compresses as logrotate does, keeping the file's modification time. */
export function compress(path: string, format: keyof typeof COMPRESSORS = 'gz') {
  const { atime, mtime } = fs.statSync(path);
  fs.writeFileSync(`${path}.${format}`, COMPRESSORS[format](fs.readFileSync(path)));
  fs.utimesSync(`${path}.${format}`, atime, mtime);
  fs.rmSync(path);
}

export function relink(link: string, target: string) {
  fs.symlinkSync(target, `${link}.new`);
  fs.renameSync(`${link}.new`, link);
}

/** Files with times a second apart, since the order of rotated files is that of their times. */
export function createFolder() {
  const context = contextIn();
  const at = (name: string) => join(context.folder, name);
  let seconds = Math.floor(Date.now() / 1000);
  const touch = (name: string) => fs.utimesSync(at(name), ++seconds, seconds);
  function add(name: string, text: string) {
    fs.mkdirSync(dirname(at(name)), { recursive: true });
    fs.appendFileSync(at(name), text);
    touch(name);
  }
  const configOf = (path: string) => ({ kind: 'file', path, format: 'lines' }) as const;
  return {
    at,
    add,
    touch,
    move: (from: string, to: string) => fs.renameSync(at(from), at(to)),
    context,
    configOf,
    follow: (path: string, more = {}) => follow({ ...configOf(path), ...more }, context),
  };
}
