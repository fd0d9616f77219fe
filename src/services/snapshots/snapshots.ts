import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Git } from '../platform/git/git';
import type { Log } from '../platform/log';
import { DEFAULT_SNAPSHOT_LIMITS, type SnapshotLimits } from './limits';
import { TrackedIgnoredFiles } from './rules/tracked-ignored-files';
import type { WorkerOps } from './snapshot-worker';
import type {
  BlobId,
  GcRoots,
  Omission,
  PathLookup,
  ScanExtra,
  Snapshot,
  SnapshotDiff,
  SnapshotResult,
} from './types';
import { SnapshotWorkerClient, WorkerDied, type WorkerMethod, type WorkerResult } from './worker-client';

export type { SnapshotLimits } from './limits';

const BLOBS_PER_READ = 1000;
/** These are tried in order, and the first that keeps a folder within the limits is used. */
const UNDO_EXTRAS: readonly (readonly ScanExtra[])[] = [
  ['ignoredFiles', 'repositories', 'ignoredOmissions'],
  ['ignoredFiles', 'repositories'],
  ['ignoredFiles', 'ignoredOmissions'],
];

/** Content-addressed snapshots of folders. All the work happens on other threads. */
export class Snapshots {
  readonly limits: SnapshotLimits;
  /** Long jobs have a thread of their own, so that opening a diff never waits for a scan. */
  private readonly slow: SnapshotWorkerClient;
  private readonly quick: SnapshotWorkerClient;
  private readonly tracked?: TrackedIgnoredFiles;
  private readonly overLimitCache = new Map<string, { readonly limit: string; readonly until: number }>();
  private disposal: Promise<unknown> | undefined;

  constructor(
    databasePath: string,
    private readonly log: Log,
    limits: Partial<SnapshotLimits> = {},
    git?: Git,
  ) {
    this.tracked = git && new TrackedIgnoredFiles(git);
    this.limits = { ...DEFAULT_SNAPSHOT_LIMITS, ...limits };
    this.slow = new SnapshotWorkerClient({ databasePath, limits: this.limits });
    this.quick = new SnapshotWorkerClient({ databasePath, limits: this.limits });
  }

  /** `folder` is a real absolute path. With `rulesFrom`, exactly that snapshot's rules and extras apply. */
  async take(folder: string, rulesFrom?: Snapshot, extras?: readonly ScanExtra[]): Promise<SnapshotResult> {
    const key = JSON.stringify([folder, rulesFrom?.rules, extras]);
    const cached = this.overLimitCache.get(key);
    if (cached && Date.now() < cached.until) return { limit: cached.limit };
    this.overLimitCache.delete(key);

    const home = homedir();
    const config = process.env.XDG_CONFIG_HOME || join(home, '.config');
    const scan = (tracked?: string[]): Promise<SnapshotResult> =>
      this.call(this.slow, 'take', folder, { home, config, tracked, extras }, rulesFrom);
    const result = await (this.tracked && !rulesFrom ? this.tracked.scan(folder, key, scan) : scan());
    if ('limit' in result) {
      this.log.info(`No snapshot of ${folder}: ${result.limit}.`);
      this.overLimitCache.set(key, { limit: result.limit, until: Date.now() + this.limits.overLimitCacheMs });
    }
    return result;
  }

  /** Takes a snapshot that covers as much as the limits allow, so that undo can restore it. */
  async takeForUndo(folder: string): Promise<SnapshotResult> {
    for (const extras of UNDO_EXTRAS) {
      const result = await this.take(folder, undefined, extras);
      if ('snapshot' in result) return result;
    }
    return this.take(folder, undefined, ['ignoredFiles']);
  }

  compare(before: Snapshot, after: Snapshot): Promise<SnapshotDiff> {
    return this.call(this.quick, 'compare', before, after);
  }

  /** Everything that a snapshot left out, changed or not. Reads the whole tree. */
  omissions(snapshot: Snapshot): Promise<readonly Omission[]> {
    return this.call(this.quick, 'omissions', snapshot);
  }

  /** The paths of the nested repositories that the snapshot leaves out. */
  repositories(snapshot: Snapshot): Promise<readonly string[]> {
    return this.call(this.quick, 'repositories', snapshot);
  }

  /** `paths` are relative to the snapshot's folder. */
  lookup(snapshot: Snapshot, paths: readonly string[]): Promise<PathLookup[]> {
    return this.call(this.quick, 'lookup', snapshot, paths);
  }

  /** Whether the snapshot would have included a file at this relative path, had there been one. */
  async covers(snapshot: Snapshot, path: string): Promise<boolean> {
    return (await this.lookup(snapshot, [path])).some(({ isCovered }) => isCovered);
  }

  async read(blob: BlobId): Promise<Buffer> {
    return asBuffer((await this.call(this.quick, 'read', [blob])).bytes);
  }

  /** Yields the blobs in order, and fetches them from the worker in batches. */
  async *readEach(blobs: readonly BlobId[]): AsyncGenerator<Buffer, void> {
    for (let next = 0; next < blobs.length;) {
      const { bytes, sizes } = await this.call(this.quick, 'read', blobs.slice(next, next + BLOBS_PER_READ));
      let at = 0;
      for (const size of sizes) yield asBuffer(bytes.subarray(at, (at += size)));
      next += sizes.length;
    }
  }

  /** The content is committed when this resolves, and safe from garbage collection for `limits.graceMs`. */
  write(bytes: Uint8Array): Promise<BlobId> {
    // Copy the bytes, because posting a view would send the whole buffer behind it.
    return this.call(this.quick, 'write', new Uint8Array(bytes));
  }

  /** Bytes in use. */
  size(): Promise<number> {
    return this.call(this.quick, 'size');
  }

  /** Bytes in use, not counting content in its grace period, which a later garbage collection may still drop. */
  sizeOutsideGrace(): Promise<number> {
    return this.call(this.quick, 'sizeBefore', Date.now() - this.limits.graceMs);
  }

  /** Keeps only the roots, content in its grace period and, while there is room, each folder's latest snapshot. */
  collectGarbage(roots: GcRoots): Promise<void> {
    return this.call(this.slow, 'collect', roots);
  }

  /** Calls that are under way finish first. */
  async dispose(): Promise<void> {
    await (this.disposal ??= Promise.all([this.slow.close(), this.quick.close()]));
  }

  private async call<M extends WorkerMethod>(
    worker: SnapshotWorkerClient,
    method: M,
    ...args: Parameters<WorkerOps[M]>
  ): Promise<WorkerResult<M>> {
    if (this.disposal !== undefined) throw new Error('The snapshot store is closed.');
    return worker.call(method, ...args).catch((error: unknown) => {
      if (!(error instanceof WorkerDied) || this.disposal !== undefined) throw error;
      // Every operation is safe to repeat.
      this.log.warn(`${error.message}. Starting another.`);
      return worker.call(method, ...args);
    });
  }
}

function asBuffer({ buffer, byteOffset, byteLength }: Uint8Array): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}
