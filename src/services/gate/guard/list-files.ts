import { readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { formatNumber } from '../../../shared/format';
import { isInside } from '../../platform/files/paths';
import { childPath, classifyFsError, hasInvalidUtf8 } from '../../snapshots';
import { FolderTooLargeError } from './project-trees';

const MAX_ENTRIES = 1_000_000;

export interface FileScan {
  readonly files: readonly string[];
  /** Folders that cannot be listed. A runner may still be able to open a file in them. */
  readonly unreadable: readonly string[];
}

/** Lists every file that a test runner could find: no ignore rule applies, and links are followed. */
export async function listFiles(folder: string, canEnter: (path: string) => boolean): Promise<FileScan> {
  const files: string[] = [];
  const unreadable: string[] = [];
  let count = 0;

  /** `ancestors` has the real paths of the folders that led here, including this one. It stops link cycles. */
  async function visit(path: string, location: string, ancestors: readonly string[]): Promise<void> {
    const entries = await readdir(location, { withFileTypes: true }).catch((error: unknown) => {
      if (classifyFsError(error) === 'unreadable' || hasInvalidUtf8(path)) unreadable.push(path);
      return [];
    });
    count += entries.length;
    if (count > MAX_ENTRIES) {
      throw new FolderTooLargeError(`more than ${formatNumber(MAX_ENTRIES)} files, ignored ones included`);
    }
    const visits = entries.map(async (entry) => {
      const [child, fullPath] = [childPath(path, entry.name), join(location, entry.name)];
      const target = entry.isSymbolicLink() ? await linkedFolder(fullPath) : entry.isDirectory() && fullPath;
      if (!target) files.push(child);
      else if (canEnter(child) && !ancestors.some((earlier) => isInside(target, earlier))) {
        await visit(child, target, [...ancestors, target]);
      }
    });
    await Promise.all(visits);
  }

  await visit('', folder, [folder]);
  return { files: files.sort(), unreadable: unreadable.sort() };
}

async function linkedFolder(link: string): Promise<string | undefined> {
  const stats = await stat(link).catch(() => undefined);
  return stats?.isDirectory() ? realpath(link) : undefined;
}
