import { messageOf } from '../../../shared/errors';

export type StorageFault = 'damaged' | 'locked' | 'unwritable' | 'newer' | 'unloadable';

/** A database cannot be used. The message says why, and what to do. */
export class StorageError extends Error {
  override readonly name = 'StorageError';

  constructor(
    readonly fault: StorageFault,
    message: string,
    cause?: unknown,
  ) {
    super(message, { cause });
  }
}

/** Compares by name, because each bundle has its own copy of the class. With no `faults`, any fault matches. */
export function isStorageError(error: unknown, ...faults: StorageFault[]): error is StorageError {
  if (!(error instanceof Error) || error.name !== 'StorageError') return false;
  return faults.length === 0 || faults.includes((error as StorageError).fault);
}

/** Whether a write failed for a reason that may pass, such as a lock or a full disk. */
export function isRefusedWrite(error: unknown): error is StorageError {
  return isStorageError(error, 'locked', 'unwritable');
}

export function damagedDatabaseError(path: string, cause?: unknown): StorageError {
  const advice =
    'Wheelhouse moves it to the “damaged” folder when it next starts: reload the window, or run the command again. Codex keeps your conversations.';
  return new StorageError('damaged', `${path} is damaged. ${advice}`, cause);
}

/** Turns an error of SQLite or its loader into a `StorageError` for the user. Other errors are returned as is. */
export function toStorageError(error: unknown, path: string): unknown {
  const { code = '' } = error as NodeJS.ErrnoException;
  if (/^SQLITE_(NOTADB|CORRUPT)/.test(code)) return damagedDatabaseError(path, error);
  if (/^SQLITE_(BUSY|PROTOCOL)/.test(code)) {
    const message = `Another program keeps ${path} locked. Close it, then try again.`;
    return new StorageError('locked', message, error);
  }
  if (/^SQLITE_(FULL|IOERR|READONLY|CANTOPEN)/.test(code)) {
    const advice = 'Check that its disk has room and that you may write there, then try again.';
    return new StorageError('unwritable', `Cannot use ${path}: ${messageOf(error)}. ${advice}`, error);
  }
  return code === 'ERR_DLOPEN_FAILED' || code === 'MODULE_NOT_FOUND' ? sqliteLoadError(error) : error;
}

function sqliteLoadError(error: unknown): StorageError {
  const cause = messageOf(error).split('\n')[0] ?? '';
  const advice = /GLIBC|CXXABI/.test(cause)
    ? 'It needs glibc 2.34 or newer, as in Ubuntu 22.04, Debian 12 and RHEL 9. Use such a system, or a container of one.'
    : `Install Wheelhouse again, from the package for ${process.platform}-${process.arch} or the universal one. It runs on Linux, macOS and Windows, on x64 and arm64.`;
  const message = `Wheelhouse cannot load SQLite, in which it keeps its data. ${advice} The system said: ${cause}`;
  return new StorageError('unloadable', message, error);
}
