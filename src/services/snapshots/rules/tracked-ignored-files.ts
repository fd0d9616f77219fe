import { BoundedMap } from '../../platform/bounded-map';
import type { Git } from '../../platform/git/git';
import { repositoryStamp } from '../../platform/git/repository-stamp';
import type { BlobId, SnapshotResult } from '../types';

const MAX_CACHED = 100;

interface CacheEntry {
  readonly stamp: string;
  /** The rules of the snapshot that was taken with `paths`. */
  readonly rules: BlobId;
  readonly paths?: string[];
}

/** Caches the files that Git tracks although they are ignored, until the index, HEAD or a rule changes. */
export class TrackedIgnoredFiles {
  private readonly cache = new BoundedMap<string, CacheEntry>(MAX_CACHED);

  constructor(private readonly git: Git) {}

  /** Calls `take` with the tracked ignored files. `key` distinguishes the kinds of snapshot of one folder. */
  async scan(
    folder: string,
    key: string,
    take: (paths?: string[]) => Promise<SnapshotResult>,
  ): Promise<SnapshotResult> {
    const stamp = await repositoryStamp(folder);
    const cached = this.cache.get(key);
    if (cached?.stamp === stamp) {
      // Only a scan finds out whether the rules are still the same.
      const result = await take(cached.paths);
      if ('limit' in result || result.snapshot.rules === cached.rules) return result;
    }
    const paths = await this.list(folder);
    const result = await take(paths);
    if ('snapshot' in result) this.cache.set(key, { stamp, paths, rules: result.snapshot.rules });
    return result;
  }

  /** Undefined if there are none, outside a repository, or if Git is not installed. */
  private async list(folder: string): Promise<string[] | undefined> {
    const flags = ['-z', '--cached', '--ignored', '--exclude-standard'];
    const listed = await this.git.tryText(folder, ['ls-files', ...flags]);
    return listed ? listed.split('\0').filter(Boolean) : undefined;
  }
}
