import type { Stats } from 'node:fs';
import { lstat, readdir, readFile, readlink } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { Content } from './content';

const PERMISSION_BITS = 0o7777;

export function statOrNothing(path: string): Promise<Stats | undefined> {
  return lstat(path).catch(ignoreMissing);
}

/** Never follows a link at `path` itself. Throws for what we could not store. */
export async function readContent(path: string, maxBytes: number): Promise<Content> {
  const stats = await statOrNothing(path);
  if (!stats) return undefined;
  const mode = stats.mode & PERMISSION_BITS;
  if (stats.isDirectory()) return { kind: 'folder', mode };
  if (stats.isSymbolicLink()) return { kind: 'symlink', bytes: await readlink(path, 'buffer') };
  if (!stats.isFile()) throw new Error(`${path} is not an ordinary file.`);
  if (stats.size > maxBytes) throw new Error(`${path} is too large to keep a copy of.`);
  return { kind: 'file', bytes: await readFile(path), mode };
}

/** One look at a folder. What lies behind a link, or is spelled in another letter case, is not there. */
export class FolderView {
  private readonly listings = new Map<string, Promise<ReadonlySet<string>>>();

  constructor(
    readonly root: string,
    private readonly maxBytes: number,
  ) {}

  async read(path: string): Promise<Content> {
    return (await this.has(path)) ? readContent(join(this.root, path), this.maxBytes) : undefined;
  }

  async stat(path: string): Promise<Stats | undefined> {
    return (await this.has(path)) ? statOrNothing(join(this.root, path)) : undefined;
  }

  /** Empty for what is not a folder. The root is `.`. */
  names(folder: string): Promise<ReadonlySet<string>> {
    const listing = this.listings.get(folder) ?? this.list(folder);
    this.listings.set(folder, listing);
    return listing;
  }

  private async has(path: string): Promise<boolean> {
    return (await this.names(posix.dirname(path))).has(posix.basename(path));
  }

  private async list(folder: string): Promise<ReadonlySet<string>> {
    const isFolder = folder === '.' || (await this.stat(folder))?.isDirectory();
    return new Set(isFolder ? await readdir(join(this.root, folder)).catch(ignoreMissing) : []);
  }
}

function ignoreMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code === 'ENOENT' || error.code === 'ENOTDIR') return undefined;
  throw error;
}
