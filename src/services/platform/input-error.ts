/** The user's input is wrong, and the message says where and why. The CLI exits with 2. */
export class InputError extends Error {
  override readonly name = 'InputError';
}

/** Each bundle has a copy of the class, so `instanceof` misses what another bundle threw. */
export function isInputError(error: unknown): error is InputError {
  return error instanceof Error && error.name === 'InputError';
}

/** An error in a file that the user wrote. Lines count from 1. */
export class FileError extends InputError {
  constructor(
    readonly file: string,
    readonly line: number,
    readonly fault: string,
  ) {
    super(`${file}:${line}: ${fault}`);
  }
}

export function isFileError(error: unknown): error is FileError {
  return isInputError(error) && 'file' in error;
}
