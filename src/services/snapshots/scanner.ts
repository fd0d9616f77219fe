import { existsSync, realpathSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import type { Database } from '../platform/database/database';
import { describeBytes } from './limits';
import { readSnapshotRules } from './rules/ignore-scope';
import { readExcludes, readOuterRules, type OuterRuleInputs } from './rules/outer-rules';
import { pickFileNames, type FilesJob, type StoredFiles } from './scan/file-passes';
import { FolderWalk, LimitExceededError, type WalkedFolder } from './scan/folder-walk';
import { loadStatCache, saveStatCache, type CachedFolder, type CachedFolders } from './scan/stat-cache';
import { hashContent, MissingContentError, type ObjectStore } from './store/object-store';
import { ReachableSet } from './store/reachable-set';
import { encodeTree, isFolderIn, type FolderNode } from './store/snapshot-tree';
import type { Snapshot, SnapshotResult } from './types';
import type { SnapshotWorkerSetup } from './worker-client';
import type { WorkerPool } from './worker-pool';

const MAX_ATTEMPTS = 10;

/** Takes snapshots: walks the folders, checks the files, stores what changed, and commits. */
export class SnapshotScanner {
  /** The last stat cache, to save reloading it. It stays valid until a garbage collection drops something. */
  private last: { folder: string; collections: number; cache: CachedFolders } | undefined;

  constructor(
    private readonly database: Database,
    private readonly objects: ObjectStore,
    private readonly pool: WorkerPool,
    private readonly setup: SnapshotWorkerSetup,
  ) {}

  async take(folder: string, inputs: OuterRuleInputs, rulesFrom?: Snapshot): Promise<SnapshotResult> {
    if (dirname(folder) === folder) return { limit: 'the root of a file system' };
    if (existsSync(inputs.home) && relative(folder, realpathSync.native(inputs.home)) === '') {
      return { limit: 'a home folder' };
    }
    for (let attempt = 1; ; attempt++) {
      const collections = this.collections();
      try {
        return { snapshot: await this.scan(folder, inputs, rulesFrom, collections) };
      } catch (error) {
        if (error instanceof LimitExceededError) return { limit: error.message };
        const wasCollected = error instanceof MissingContentError && this.collections() !== collections;
        if (!wasCollected || attempt === MAX_ATTEMPTS) throw error;
      }
    }
  }

  private async scan(
    folder: string,
    inputs: OuterRuleInputs,
    rulesFrom: Snapshot | undefined,
    collections: number,
  ): Promise<Snapshot> {
    const { database, objects, last } = this;
    const { limits, databasePath } = this.setup;
    const isLastValid = last?.folder === folder && last.collections === collections;
    const cache = isLastValid ? last.cache : loadStatCache(database, folder, limits.fileBytes);
    const frozen = rulesFrom && {
      rules: readSnapshotRules(objects, rulesFrom.rules),
      wasFolder: (path: string) => isFolderIn(objects, rulesFrom.tree, path),
    };
    const outer = frozen?.rules ?? readOuterRules(folder, inputs, databasePath);
    const walk = new FolderWalk(outer, frozen, cache, limits, (root) => readExcludes(root, inputs));
    const rules = walk.run(folder);
    const stored = await this.storeChanged(walk.folders, cache);
    const scanned = this.storeTrees(walk.folders, stored, cache);
    const snapshot = {
      tree: required(scanned.get('')).tree,
      rules: rulesFrom?.rules ?? objects.add(Buffer.from(JSON.stringify(rules))),
    };
    objects.flush();

    database.atomically(() => {
      // Garbage collection in another process may have dropped content that this scan reused.
      if (this.collections() !== collections) this.verify(snapshot);
      saveStatCache(database, folder, limits.fileBytes, cache, scanned);
      database
        .prepare('INSERT OR REPLACE INTO snapshots (folder, tree, rules, taken_at) VALUES (?, ?, ?, ?)')
        .run(folder, snapshot.tree, snapshot.rules, Date.now());
    });
    this.last = { folder, collections, cache: scanned };
    return snapshot;
  }

  /** Returns the folders whose files changed, by path. */
  private async storeChanged(
    folders: readonly WalkedFolder[],
    cache: CachedFolders,
  ): Promise<Map<string, StoredFiles>> {
    const { folderBytes } = this.setup.limits;
    const toJob = ({ path, location, listing }: WalkedFolder): FilesJob => {
      const old = cache.get(path);
      const previous = old && { ...pickFileNames(old.listing), stamps: old.stamps, files: old.files };
      return { location, ...pickFileNames(listing), previous };
    };
    const checked = await this.pool.check(folders.map(toJob), countFiles(folders));
    const bytes = [...checked.values()].reduce((sum, result) => sum + result.bytes, 0);
    if (bytes > folderBytes) throw new LimitExceededError(`more than ${describeBytes(folderBytes)}`);

    const changed = folders.filter((_, index) => required(checked.get(index)).changed);
    const stored = await this.pool.store(changed.map(toJob), countFiles(changed));
    return new Map(changed.map(({ path }, index) => [path, required(stored.get(index))]));
  }

  private storeTrees(
    folders: readonly WalkedFolder[],
    stored: ReadonlyMap<string, StoredFiles>,
    cache: CachedFolders,
  ): CachedFolders {
    const scanned = new Map<string, CachedFolder>();
    const toNode = (child: WalkedFolder['children'][number][1]): FolderNode =>
      child.kind === 'omitted'
        ? child
        : { kind: 'folder', tree: required(scanned.get(child.path)).tree, mode: child.mode };
    for (const { path, listing, children } of folders.toReversed()) {
      const { files, stamps } = required(stored.get(path) ?? cache.get(path));
      const bytes = encodeTree({ files, folders: children.map(([name, child]) => [name, toNode(child)]) });
      const tree = hashContent(bytes);
      if (tree !== cache.get(path)?.tree) this.objects.add(bytes, tree);
      scanned.set(path, { listing, stamps, files, tree });
    }
    return scanned;
  }

  private verify(snapshot: Snapshot): void {
    for (const id of new ReachableSet(this.objects).addSnapshot(snapshot).all) {
      if (!this.objects.has(id)) throw new MissingContentError(id);
    }
  }

  private collections(): number {
    return this.database.prepare('SELECT count FROM collections').pluck().get() as number;
  }
}

function countFiles(folders: readonly WalkedFolder[]): number {
  return folders.reduce((sum, { listing }) => sum + listing.fileCount, 0);
}

function required<T>(value: T | undefined): T {
  if (value === undefined) throw new Error('A snapshot lost track of a folder.');
  return value;
}
