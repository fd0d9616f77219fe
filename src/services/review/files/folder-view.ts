// The calls are synchronous: an undo can make many thousands, and asynchronous ones cost several times as much.
import { readdirSync, readlinkSync, type Stats } from 'node:fs';
import { posix, sep } from 'node:path';
import { ignoreMissing, lstatIfExists } from '../../platform/files/if-exists';
import { foldName } from '../../platform/files/letter-case';
import { yieldIfDue } from '../../platform/files/yield-if-due';
import { isStampReliable, readBytes } from '../../snapshots';
import type { FsContent } from './content';

const PERMISSION_BITS = 0o7777;

export function permissionsOf({ mode }: Stats): number {
  return mode & PERMISSION_BITS;
}

/** Never follows a link at `path` itself. Rejects for a special file, or one larger than `maxBytes`. */
export async function readContent(path: string, maxBytes: number): Promise<FsContent> {
  await yieldIfDue();
  return readContentSync(path, maxBytes);
}

export function readContentSync(path: string, maxBytes: number, stats = lstatIfExists(path)): FsContent {
  if (!stats) return undefined;
  const mode = permissionsOf(stats);
  if (stats.isDirectory()) return { kind: 'folder', mode };
  if (stats.isSymbolicLink()) return { kind: 'symlink', bytes: readlinkSync(path, 'buffer') };
  if (!stats.isFile()) throw new Error(`${path} is not an ordinary file.`);
  // Some drivers still list a file for a moment after it was removed under a name in another case.
  return ignoreMissing(() => {
    const bytes = stats.size <= maxBytes && readBytes(path, stats.size, maxBytes);
    if (!bytes) throw new Error(`${path} is too large to keep a copy of.`);
    return { kind: 'file', bytes, mode };
  });
}

/** Reads a folder with cached listings. A path through a link, or in another letter case, counts as missing. */
export class FolderView {
  private readonly listings = new Map<string, ReadonlySet<string>>();
  private readonly foldedListings = new Map<string, ReadonlyMap<string, string>>();
  private readonly stamps = new Map<string, Stats>();

  constructor(
    readonly root: string,
    private readonly maxBytes: number,
  ) {}

  async read(path: string): Promise<FsContent> {
    await yieldIfDue();
    const now = Date.now();
    const stats = this.statSync(path);
    if (stats && isStampReliable(stats, now)) this.stamps.set(path, stats);
    return stats && readContentSync(this.root + sep + path, this.maxBytes, stats);
  }

  /** True only if the file certainly has not changed since `read`, which saves reading it again. */
  isUnchanged(path: string): boolean {
    const [read, now] = [this.stamps.get(path), lstatIfExists(this.root + sep + path)];
    return (
      !!read &&
      read.ctimeMs === now?.ctimeMs &&
      read.mtimeMs === now.mtimeMs &&
      read.size === now.size &&
      read.ino === now.ino
    );
  }

  async stat(path: string): Promise<Stats | undefined> {
    await yieldIfDue();
    return this.statSync(path);
  }

  /** The names in `folder`, or none if it is not a folder. The root is `.`. */
  names(folder: string): ReadonlySet<string> {
    const listing = this.listings.get(folder) ?? this.list(folder);
    this.listings.set(folder, listing);
    return listing;
  }

  /** The path of what the disk finds at `path`, if that is spelled otherwise: in another case, or with other accents. */
  otherSpelling(path: string): string | undefined {
    let found = '.';
    for (const name of path.split('/')) {
      const listed = this.names(found).has(name) ? name : this.foldedNames(found).get(foldName(name));
      if (listed === undefined) return undefined;
      found = posix.join(found, listed);
    }
    return found !== path && lstatIfExists(this.root + sep + path) ? found : undefined;
  }

  private foldedNames(folder: string): ReadonlyMap<string, string> {
    const folded =
      this.foldedListings.get(folder) ??
      new Map([...this.names(folder)].map((name) => [foldName(name), name]));
    this.foldedListings.set(folder, folded);
    return folded;
  }

  private statSync(path: string): Stats | undefined {
    return this.has(path) ? lstatIfExists(this.root + sep + path) : undefined;
  }

  private has(path: string): boolean {
    return this.names(posix.dirname(path)).has(posix.basename(path));
  }

  private list(folder: string): ReadonlySet<string> {
    const isFolder = folder === '.' || this.statSync(folder)?.isDirectory();
    return new Set(isFolder ? ignoreMissing(() => readdirSync(this.root + sep + folder)) : []);
  }
}
