import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { decodePlainText } from '../../../platform/files/text';
import { InputError } from '../../../platform/input-error';

const MAX_SCRIPT_BYTES = 5 * 1024 * 1024;

/** This error keeps a run from starting, because the files to protect are unknown. */
export function followError(cause: string): InputError {
  return new InputError(
    `Wheelhouse cannot tell which files the checks run, and so cannot protect them: ${cause}. ` +
      'Have the profile call the tests more directly.',
  );
}

/** Resolves a word as a path. A leading variable, as in `$ROOT/a.sh`, is taken to be the working folder. */
export function wordToPath(word: string, cwd: string): string {
  return resolve(cwd, word.replaceAll('\\', '/').replace(/^\$\{?\w+\}?\//, ''));
}

/** Also tries the file extensions that Node and Windows add. */
export function findScript(word: string, cwd: string): string | undefined {
  if (word === '' || word.startsWith('-')) return undefined;
  return ['', '.js', '.cmd', '.bat'].map((suffix) => wordToPath(word + suffix, cwd)).find(isRegularFile);
}

export function isRegularFile(path: string): boolean {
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
    if (size > MAX_SCRIPT_BYTES) return undefined;
    return decodePlainText(readFileSync(path));
  } catch {
    return undefined;
  }
}

/** Like `readScript`, but throws if the file exists and cannot be read. A missing file gives ''. */
export function requireScript(path: string): string {
  const text = readScript(path);
  if (text === undefined && isRegularFile(path))
    throw followError(`${path} cannot be read, or is larger than ${MAX_SCRIPT_BYTES / 2 ** 20} MB`);
  return text ?? '';
}
