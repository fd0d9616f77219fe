import { realpathSync } from 'node:fs';

/** Codex keeps a folder as it was typed, which may be through a link or in another letter case. */
export function isSameFolder(a: string, b: string): boolean {
  try {
    return a === b || realpathSync.native(a) === realpathSync.native(b);
  } catch {
    return false;
  }
}
