import { lstatSync, type Stats } from 'node:fs';

export function lstatIfExists(path: string): Stats | undefined {
  return ignoreMissing(() => lstatSync(path, { throwIfNoEntry: false }));
}

/** Undefined if the path that `read` uses is missing, or leads through a file. */
export function ignoreMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined;
    throw error;
  }
}
