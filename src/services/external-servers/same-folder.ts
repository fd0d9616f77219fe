import { realPathOrSelf } from '../platform/files/paths';

/** Codex keeps a folder as it was typed, which may be through a link or in another letter case. */
export function isSameFolder(a: string, b: string): boolean {
  return a === b || realPathOrSelf(a) === realPathOrSelf(b);
}
