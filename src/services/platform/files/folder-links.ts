import { lstatSync } from 'node:fs';
import { dirname } from 'node:path';
import { canonicalPath } from './canonical-path';

/** The links among the path and the folders above it, outermost first. A junction counts as one. */
export function linksInPath(path: string): string[] {
  const parent = dirname(path);
  if (parent === path) return [];
  return [...linksInPath(parent), ...(isLink(path) ? [path] : [])];
}

/** A stored folder is canonical, so a link in it was put there later, and may lead where the user never chose to work. */
export function replacedFolderText(stored: string): string | undefined {
  if (linksInPath(stored).length === 0) return undefined;
  return (
    `${stored} now leads to ${canonicalPath(stored)} through a link, so Wheelhouse does not work there. ` +
    'If you moved the project, confirm that: open the old path in a new editor window, or run "wheelhouse doctor" in it.'
  );
}

export function refuseReplacedFolder(stored: string): void {
  const text = replacedFolderText(stored);
  if (text) throw new Error(text);
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
}
