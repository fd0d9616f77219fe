import { resolve } from 'node:path';

/** Resolves a path that the user typed, expanding a leading `~` as a shell would. */
export function expandPath(
  typed: string,
  { folder, userHome }: { folder: string; userHome: string },
): string {
  return /^~[\\/]/.test(typed) ? resolve(userHome, typed.slice(2)) : resolve(folder, typed);
}
