import { resolve } from 'node:path';

/** Resolves a path that the user typed, expanding a leading `~` as a shell would. */
export function expandPath(path: string, { folder, userHome }: { folder: string; userHome: string }): string {
  return /^~[\\/]/.test(path) ? resolve(userHome, path.slice(2)) : resolve(folder, path);
}
