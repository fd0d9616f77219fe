import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';

/** macOS allows 104 bytes, Linux 108. */
const MAX_SOCKET_PATH_BYTES = 100;
const TEMP_FOLDER_PREFIX = 'wheelhouse-socket-';

/** A socket path that only this user can write to. Uses a temporary folder if the path would be too long. */
export function createSocketPath(folder: string, id: string): string {
  if (process.platform === 'win32') return `\\\\.\\pipe\\wheelhouse-${id}`;
  const path = join(folder, id);
  if (Buffer.byteLength(path) > MAX_SOCKET_PATH_BYTES) {
    return join(mkdtempSync(join(tmpdir(), TEMP_FOLDER_PREFIX)), id);
  }
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return path;
}

export function removeSocketPath(path: string): void {
  if (process.platform === 'win32') return;
  const ownsFolder = basename(dirname(path)).startsWith(TEMP_FOLDER_PREFIX);
  rmSync(ownsFolder ? dirname(path) : path, { recursive: true, force: true });
}
