import { basename } from 'node:path';
import { isSecretFile } from '../../../shared/secret-files';
import { pathWithin, realPathOrSelf } from '../../platform/files/paths';

/**
 * Whether a file may go with a message unasked: it is in the folder and its name suggests no secrets, through a link
 * too. A worktree's source is outside its folder, and Codex should not be sent there.
 */
export function isOrdinaryFileIn(folder: string, path: string): boolean {
  const within = pathWithin(realPathOrSelf(folder), realPathOrSelf(path));
  return within !== undefined && !isSecretFile(within) && !isSecretFile(basename(path));
}
