import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';

const MAX_SCRIPT_BYTES = 5 * 1024 * 1024;

/** A variable at the start is taken to be the working folder. */
export function locate(word: string, cwd: string): string {
  return resolve(cwd, word.replaceAll('\\', '/').replace(/^\$\{?\w+\}?\//, ''));
}

/** Node adds an ending, and so does Windows. */
export function scriptAt(word: string, cwd: string): string | undefined {
  if (word === '' || word.startsWith('-')) return undefined;
  return ['', '.js', '.cmd', '.bat'].map((ending) => locate(word + ending, cwd)).find(isFile);
}

export function isFile(path: string): boolean {
  return sizeOfFile(path) !== undefined;
}

function sizeOfFile(path: string): number | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() ? stats.size : undefined;
  } catch {
    return undefined;
  }
}

export function readScript(path: string): string | undefined {
  try {
    const size = sizeOfFile(path) ?? Infinity;
    return size > MAX_SCRIPT_BYTES ? undefined : readFileSync(path, 'utf8').replace(/^\uFEFF/, '');
  } catch {
    return undefined;
  }
}
