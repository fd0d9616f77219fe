import type { Database } from '../../platform/database/database';
import type { BlobId } from '../types';
import type { FolderListing } from './folder-listing';

/** What a scan found in one folder. Each row is valid on its own, so scans may overwrite each other's rows. */
export interface CachedFolder {
  readonly listing: FolderListing;
  /** The stamps of the listing's files, in order. */
  readonly stamps: Float64Array;
  readonly files: BlobId;
  readonly tree: BlobId;
}

export type CachedFolders = ReadonlyMap<string, CachedFolder>;

interface Row extends Pick<CachedFolder, 'tree' | 'files'> {
  readonly path: string;
  readonly listing: string;
  readonly stamps: Buffer;
}

export function loadStatCache(database: Database, folder: string, fileLimit: number): CachedFolders {
  const sql = 'SELECT path, tree, files, listing, stamps FROM stat_cache WHERE folder = ? AND file_limit = ?';
  const cache = new Map<string, CachedFolder>();
  for (const row of database.prepare<[string, number], Row>(sql).all(folder, fileLimit)) {
    const listing = JSON.parse(row.listing) as FolderListing;
    // Copy the stamps, because a `Float64Array` needs an aligned buffer.
    const stamps = new Float64Array(new Uint8Array(row.stamps).buffer);
    cache.set(row.path, { tree: row.tree, files: row.files, listing, stamps });
  }
  return cache;
}

/** Writes only the rows that differ. */
export function saveStatCache(
  database: Database,
  folder: string,
  fileLimit: number,
  before: CachedFolders,
  after: CachedFolders,
): void {
  const put = database.prepare('INSERT OR REPLACE INTO stat_cache VALUES (?, ?, ?, ?, ?, ?, ?)');
  const remove = database.prepare('DELETE FROM stat_cache WHERE folder = ? AND path = ?');
  for (const [path, { tree, files, listing, stamps }] of after) {
    const old = before.get(path);
    if (old?.tree === tree && old.listing === listing && old.stamps === stamps) continue;
    put.run(folder, path, tree, files, fileLimit, JSON.stringify(listing), Buffer.from(stamps.buffer));
  }
  for (const path of before.keys()) if (!after.has(path)) remove.run(folder, path);
}
