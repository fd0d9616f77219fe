// On Linux, Codex's sandbox does not start under most deny rules that go through a link, and its error does not say so.
import { existsSync } from 'node:fs';
import { linksInPath } from '../../../platform/files/folder-links';
import { realPathOrSelf } from '../../../platform/files/paths';

/** Bubblewrap follows an absolute link outside its new root, and finds nothing there. */
const CANNOT_MOUNT =
  /bwrap: Can't (?:mount tmpfs on|create file at|mkdir(?: parents for)?) (?:\/newroot)?(\/.*): No such file or directory/;
/** Codex hides a match of a glob under both of its paths, and the second mount fails. */
const MOUNTED_TWICE = /bwrap: Can't bind mount \S+ on \/newroot(\/.*): Unable to mount source on destination/;
const WRITABLE_LINK = /cannot enforce sandbox deny-read path (\/.*) because it crosses writable symlink/;

/** The cause and the next step, if `output` is such a failure. */
export function explainLinkFailure(output: string): string | undefined {
  const path = (CANNOT_MOUNT.exec(output) ?? WRITABLE_LINK.exec(output))?.[1];
  if (path && linksInPath(path).length > 0 && existsSync(path))
    return `Codex cannot deny ${path} through a symbolic link. In that deny rule, name ${realPathOrSelf(path)} instead.`;
  const match = MOUNTED_TWICE.exec(output)?.[1];
  if (!match || !existsSync(match)) return undefined;
  return `Codex cannot deny ${match}, probably because a glob reaches it through a symbolic link. In that deny rule, name the link’s target instead.`;
}
