import { resolve } from 'node:path';

/** A path as it is typed where no shell expands it. */
export function userPath(typed: string, { folder, userHome }: { folder: string; userHome: string }): string {
  return /^~[\\/]/.test(typed) ? resolve(userHome, typed.slice(2)) : resolve(folder, typed);
}
