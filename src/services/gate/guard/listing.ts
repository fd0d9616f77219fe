import { readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { formatNumber } from '../../../shared/format';
import { isInside } from '../../platform/files/paths';
import { isMangled } from '../../snapshots/scan/listing';
import { failureOf } from '../../snapshots/scan/stamps';
import { childPath } from '../../snapshots/store/trees';
import { PastLimit } from './trees';

const MAX_ENTRIES = 1_000_000;

export interface Listing {
  readonly files: readonly string[];
  /** Folders that cannot be listed. A runner may still be able to open a file in them. */
  readonly closed: readonly string[];
}

/** Lists every file that a test runner could find: no ignore rule applies, and links are followed. */
export async function listFiles(folder: string, enters: (path: string) => boolean): Promise<Listing> {
  const files: string[] = [];
  const closed: string[] = [];
  let count = 0;

  /** `ancestors` has the real paths of the folders that led here, including this one. It stops link cycles. */
  async function visit(path: string, location: string, route: readonly string[]): Promise<void> {
    const entries = await readdir(location, { withFileTypes: true }).catch((error: unknown) => {
      if (failureOf(error) === 'unreadable' || isMangled(path)) closed.push(path);
      return [];
    });
    count += entries.length;
    if (count > MAX_ENTRIES) {
      throw new PastLimit(`more than ${formatNumber(MAX_ENTRIES)} files, ignored ones included`);
    }
    const visits = entries.map(async (entry) => {
      const [child, place] = [childPath(path, entry.name), join(location, entry.name)];
      const target = entry.isSymbolicLink() ? await folderBehind(place) : entry.isDirectory() && place;
      if (!target) files.push(child);
      else if (enters(child) && !route.some((earlier) => isInside(target, earlier))) {
        await visit(child, target, [...route, target]);
      }
    });
    await Promise.all(visits);
  }

  await visit('', folder, [folder]);
  return { files: files.sort(), closed: closed.sort() };
}

async function folderBehind(link: string): Promise<string | undefined> {
  const stats = await stat(link).catch(() => undefined);
  return stats?.isDirectory() ? realpath(link) : undefined;
}
