import { randomUUID } from 'node:crypto';
import { linkSync, mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

// Writes of small files that other processes read. No reader sees half of one, and a new one is private.

const PRIVATE = 0o600;

/** A link stays a link. Without `mode`, a file keeps the permissions that it has. */
export function replaceFile(path: string, content: string, mode?: number): void {
  const old = statSync(path, { throwIfNoEntry: false });
  const target = old ? realpathSync.native(path) : path;
  publish(target, content, mode ?? old?.mode ?? PRIVATE, renameSync);
}

/** Never replaces a file, so of two racing processes the first wins. */
export function createOnce(path: string, content: string): void {
  try {
    publish(path, content, PRIVATE, linkSync);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  }
}

function publish(
  path: string,
  content: string,
  mode: number,
  place: (draft: string, path: string) => void,
): void {
  const draft = `${path}.${randomUUID()}`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(draft, content, { mode, flush: true });
    place(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}
