export class PackageError extends Error {}

export class RateLimitError extends Error {
  /** `until` is in ms since the epoch. */
  constructor(
    host: string,
    readonly until: number,
  ) {
    const time = new Date(until).toLocaleTimeString(undefined, { timeStyle: 'short' });
    super(`${host} is rate-limiting requests. Try again after ${time}, or install from a file.`);
  }
}

/** Wraps a file system error in a message that says what to do. Other errors are returned unchanged. */
export function explainFileError(error: unknown, folder: string, platform = process.platform): unknown {
  const { code, syscall } = error as NodeJS.ErrnoException;
  const wrap = (message: string): Error => new Error(message, { cause: error });
  if (code === 'ENOSPC' || code === 'EDQUOT')
    return wrap(`The disk that holds ${folder} is full. Free about 1 GB and try again.`);
  // Windows reports a folder with an open file in it as a lack of permission.
  const isLocked = platform === 'win32' && code === 'EPERM' && syscall === 'rename';
  if (isLocked || code === 'EBUSY' || code === 'ETXTBSY')
    return wrap(
      `Another program, perhaps a virus scanner, has locked a file in ${folder}. Try again shortly.`,
    );
  if (code === 'EACCES' || code === 'EPERM' || code === 'EROFS')
    return wrap(`Wheelhouse has no permission to write to ${folder}. Check its owner and access rights.`);
  return error;
}
