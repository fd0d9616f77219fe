import { existsSync, realpathSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import type { Database } from '../platform/database/database';
import { describeBytes } from './limits';
import { readExcludes, readOuterRules, type Surroundings } from './rules/outer-rules';
import { readRules } from './rules/rules';
import { idOf, MissingContent, type Objects } from './store/objects';
import { Reachable } from './store/reachable';
import { encode, type FolderNode, isFolderIn } from './store/trees';
import type { Snapshot, SnapshotResult } from './types';
import type { WorkerSetup } from './worker-client';
import type { Crew } from './crew';
import { type FilesJob, namesOf, type StoredFiles } from './scan/files';
import { type CachedFolder, type CachedFolders, loadStatCache, saveStatCache } from './scan/stat-cache';
import { PastLimit, Walk, type WalkedFolder } from './scan/walk';

const MAX_ATTEMPTS = 10;

/** Takes snapshots: walks the folders, checks the files, stores what changed, and commits. */
export class Scanner {
  /** The last stat cache, to save reloading it. It stays valid until a garbage collection drops something. */
  private last: { folder: string; collections: number; cache: CachedFolders } | undefined;

  constructor(
    private readonly database: Database,
    private readonly objects: Objects,
    private readonly crew: Crew,
    private readonly setup: WorkerSetup,
  ) {}

  async take(folder: string, around: Surroundings, rulesFrom?: Snapshot): Promise<SnapshotResult> {
    if (dirname(folder) === folder) return { limit: 'the root of a file system' };
    if (existsSync(around.home) && relative(folder, realpathSync.native(around.home)) === '') {
      return { limit: 'a home folder' };
    }
    for (let attempt = 1; ; attempt++) {
      const collections = this.collections();
      try {
        return { snapshot: await this.scan(folder, around, rulesFrom, collections) };
      } catch (error) {
        if (error instanceof PastLimit) return { limit: error.message };
        const overtaken = error instanceof MissingContent && this.collections() !== collections;
        if (!overtaken || attempt === MAX_ATTEMPTS) throw error;
      }
    }
  }

  private async scan(
    folder: string,
    around: Surroundings,
    rulesFrom: Snapshot | undefined,
    collections: number,
  ): Promise<Snapshot> {
    const { database, objects } = this;
    const { limits, databasePath } = this.setup;
    const last =
      this.last?.folder === folder && this.last.collections === collections ? this.last : undefined;
    const cache = last?.cache ?? loadStatCache(database, folder, limits.fileBytes);
    const frozen = rulesFrom && {
      rules: readRules(objects, rulesFrom.rules),
      wasFolder: (path: string) => isFolderIn(objects, rulesFrom.tree, path),
    };
    const outer = frozen?.rules ?? readOuterRules(folder, around, databasePath);
    const walk = new Walk(outer, frozen, cache, limits, (root) => readExcludes(root, around));
    const rules = walk.run(folder);
    const stored = await this.storeChanged(walk.folders, cache);
    const scanned = this.storeTrees(walk.folders, stored, cache);
    const snapshot = {
      tree: required(scanned.get('')).tree,
      rules: rulesFrom?.rules ?? objects.add(Buffer.from(JSON.stringify(rules))),
    };
    objects.flush();

    const commit = database.transaction(() => {
      // Garbage collection in another process may have dropped content that this scan reused.
      if (this.collections() !== collections) this.verify(snapshot);
      saveStatCache(database, folder, limits.fileBytes, cache, scanned);
      database
        .prepare('INSERT OR REPLACE INTO snapshots (folder, tree, rules, taken_at) VALUES (?, ?, ?, ?)')
        .run(folder, snapshot.tree, snapshot.rules, Date.now());
    });
    commit.immediate();
    this.last = { folder, collections, cache: scanned };
    return snapshot;
  }

  /** Returns the folders whose files changed, by path. */
  private async storeChanged(
    folders: readonly WalkedFolder[],
    cache: CachedFolders,
  ): Promise<Map<string, StoredFiles>> {
    const { folderBytes } = this.setup.limits;
    const jobOf = ({ path, location, listing }: WalkedFolder): FilesJob => {
      const old = cache.get(path);
      const previous = old && { ...namesOf(old.listing), stamps: old.stamps, files: old.files };
      return { location, ...namesOf(listing), previous };
    };
    const checked = await this.crew.check(folders.map(jobOf), countFiles(folders));
    const bytes = [...checked.values()].reduce((sum, result) => sum + result.bytes, 0);
    if (bytes > folderBytes) throw new PastLimit(`more than ${describeBytes(folderBytes)}`);

    const changed = folders.filter((_, index) => required(checked.get(index)).changed);
    const stored = await this.crew.store(changed.map(jobOf), countFiles(changed));
    return new Map(changed.map(({ path }, index) => [path, required(stored.get(index))]));
  }

  private storeTrees(
    folders: readonly WalkedFolder[],
    stored: ReadonlyMap<string, StoredFiles>,
    cache: CachedFolders,
  ): CachedFolders {
    const scanned = new Map<string, CachedFolder>();
    const nodeOf = (child: WalkedFolder['children'][number][1]): FolderNode =>
      child.kind === 'omitted'
        ? child
        : { kind: 'folder', tree: required(scanned.get(child.path)).tree, mode: child.mode };
    for (const { path, listing, children } of folders.toReversed()) {
      const { files, stamps } = required(stored.get(path) ?? cache.get(path));
      const bytes = encode({ files, folders: children.map(([name, child]) => [name, nodeOf(child)]) });
      const tree = idOf(bytes);
      if (tree !== cache.get(path)?.tree) this.objects.add(bytes, tree);
      scanned.set(path, { listing, stamps, files, tree });
    }
    return scanned;
  }

  private verify(snapshot: Snapshot): void {
    for (const id of new Reachable(this.objects).addSnapshot(snapshot).all) {
      if (!this.objects.has(id)) throw new MissingContent(id);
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
