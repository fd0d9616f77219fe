import { closeSync, openSync, readSync } from 'node:fs';

const HEAD_BYTES = 1024;

/** The start of a file, enough to tell what kind of program it is. Empty if the file cannot be read. */
export function readFileHead(path: string): string {
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    const bytes = Buffer.alloc(HEAD_BYTES);
    return bytes.toString('utf8', 0, readSync(file, bytes));
  } catch {
    return '';
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
