import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Git } from '../platform/git/git';
import type { Log } from '../platform/log';
import { DEFAULT_LIMITS, type Limits } from './limits';
import { TrackedFiles } from './rules/tracked-files';
import type { Operations } from './snapshot-worker';
import type { BlobId, Comparison, Extra, Lookup, Omission, Roots, Snapshot, SnapshotResult } from './types';
import { type Method, type Result, WorkerClient, WorkerDied } from './worker-client';

export type { Limits } from './limits';

const BLOBS_PER_READ = 1000;
/** These are tried in order, and the first that keeps a folder within the limits is used. */
const UNDO_EXTRAS: readonly (readonly Extra[])[] = [
  ['ignoredFiles', 'repositories', 'ignoredOmissions'],
  ['ignoredFiles', 'repositories'],
  ['ignoredFiles', 'ignoredOmissions'],
];

/** Content-addressed snapshots of folders. All the work happens on other threads. */
export class Snapshots {
  readonly limits: Limits;
  /** Long jobs have a thread of their own, so that opening a diff never waits for a scan. */
  private readonly slow: WorkerClient;
  private readonly quick: WorkerClient;
  private readonly tracked?: TrackedFiles;
  private readonly verdicts = new Map<string, { readonly limit: string; readonly until: number }>();
  private disposal: Promise<unknown> | undefined;

  constructor(
    databasePath: string,
    private readonly log: Log,
    limits: Partial<Limits> = {},
    git?: Git,
  ) {
    this.tracked = git && new TrackedFiles(git);
    this.limits = { ...DEFAULT_LIMITS, ...limits };
    this.slow = new WorkerClient({ databasePath, limits: this.limits });
    this.quick = new WorkerClient({ databasePath, limits: this.limits });
  }

  /** `folder` is a real absolute path. With `rulesFrom`, exactly that snapshot's rules and extras apply. */
  async take(folder: string, rulesFrom?: Snapshot, extras?: readonly Extra[]): Promise<SnapshotResult> {
    const key = JSON.stringify([folder, rulesFrom?.rules, extras]);
    const verdict = this.verdicts.get(key);
    if (verdict && Date.now() < verdict.until) return { limit: verdict.limit };
    this.verdicts.delete(key);

    const home = homedir();
    const config = process.env.XDG_CONFIG_HOME || join(home, '.config');
    const scan = (tracked?: string[]): Promise<SnapshotResult> =>
      this.call(this.slow, 'take', folder, { home, config, tracked, extras }, rulesFrom);
    const result = await (this.tracked && !rulesFrom ? this.tracked.scan(folder, key, scan) : scan());
    if ('limit' in result) {
      this.log.info(`No snapshot of ${folder}: ${result.limit}.`);
      this.verdicts.set(key, { limit: result.limit, until: Date.now() + this.limits.verdictMs });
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

  compare(before: Snapshot, after: Snapshot): Promise<Comparison> {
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
  look(snapshot: Snapshot, paths: readonly string[]): Promise<Lookup[]> {
    return this.call(this.quick, 'look', snapshot, paths);
  }

  /** Whether the snapshot would have included a file at this relative path, had there been one. */
  async covers(snapshot: Snapshot, path: string): Promise<boolean> {
    return (await this.look(snapshot, [path])).some(({ isCovered }) => isCovered);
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
  settledSize(): Promise<number> {
    return this.call(this.quick, 'sizeBefore', Date.now() - this.limits.graceMs);
  }

  /** Keeps only the roots, content in its grace period and, while there is room, each folder's latest snapshot. */
  collect(roots: Roots): Promise<void> {
    return this.call(this.slow, 'collect', roots);
  }

  /** Calls that are under way finish first. */
  async dispose(): Promise<void> {
    await (this.disposal ??= Promise.all([this.slow.close(), this.quick.close()]));
  }

  private async call<M extends Method>(
    worker: WorkerClient,
    method: M,
    ...args: Parameters<Operations[M]>
  ): Promise<Result<M>> {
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
