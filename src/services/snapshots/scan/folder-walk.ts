import { type Dirent, lstatSync, readdirSync, type Stats } from 'node:fs';
import { sep } from 'node:path';
import type { SnapshotLimits } from '../limits';
import { IgnoreScope, type OuterRules, type SnapshotRules } from '../rules/ignore-scope';
import { readIgnoreFile } from '../rules/outer-rules';
import { omittedNode, type OmittedNode } from '../store/snapshot-tree';
import { buildListing, findGitMarkers, nestedRepositoryStamp, type FolderListing } from './folder-listing';
import { classifyFsError, isFolderStampReliable, stampText, tryLstat } from './stamps';
import type { CachedFolders } from './stat-cache';

export interface WalkedFolder {
  readonly kind: 'folder';
  readonly path: string;
  /** The absolute path. */
  readonly location: string;
  readonly mode: number;
  readonly listing: FolderListing;
  readonly children: [name: string, node: WalkedFolder | OmittedNode][];
}

/** The rules of an earlier snapshot, which apply whatever the ignore files on disk now say. */
export interface FrozenRules {
  readonly rules: SnapshotRules;
  wasFolder(path: string): boolean;
}

export class LimitExceededError extends Error {}

/** One pass over the folders. It finds the names to cover and the rules, and reads no other content. */
export class FolderWalk {
  /** Parents come before their children. */
  readonly folders: WalkedFolder[] = [];
  private readonly ignoreFiles: Map<string, string>;
  private readonly repositories: Set<string>;
  private readonly crowded: Set<string>;
  private readonly startedAt = Date.now();
  private fileCount = 0;

  constructor(
    private readonly outer: OuterRules,
    private readonly frozen: FrozenRules | undefined,
    private readonly cache: CachedFolders,
    private readonly limits: SnapshotLimits,
    private readonly readExcludes: (repository: string) => string,
  ) {
    this.ignoreFiles = new Map(frozen?.rules.ignoreFiles);
    this.repositories = new Set(frozen?.rules.repositories);
    this.crowded = new Set(frozen?.rules.crowded);
  }

  /** Returns the rules that applied. Throws `LimitExceededError` as soon as there are too many files or folders. */
  run(folder: string): SnapshotRules {
    const stats = lstatSync(folder);
    if (!stats.isDirectory()) throw new Error(`${folder} is not a folder.`);
    this.visit(folder, stats, IgnoreScope.root(this.outer));
    const found = { ignoreFiles: [...this.ignoreFiles], repositories: [...this.repositories] };
    const crowded = this.crowded.size > 0 ? [...this.crowded] : undefined;
    return this.frozen?.rules ?? { ...this.outer, ...found, crowded };
  }

  private visit(location: string, stats: Stats, inherited: IgnoreScope): WalkedFolder | OmittedNode {
    const { path } = inherited;
    const stamp = stampText(stats);
    const known = this.cache.get(path)?.listing;
    const cached = known?.stamp === stamp ? known : undefined;
    let entries: Dirent[] | undefined;
    const readEntries = (): Dirent[] => (entries ??= readdirSync(location, { withFileTypes: true }));

    const { hasGit, hasIgnoreFile } = cached ?? findGitMarkers(readEntries());
    const isNestedRepo = hasGit && path !== '';
    if (this.repositories.has(path) || (isNestedRepo && !this.entersRepository(path))) {
      this.repositories.add(path);
      return omittedNode('nestedRepository', nestedRepositoryStamp(location));
    }

    const text = hasIgnoreFile && !this.frozen ? readIgnoreFile(location) : undefined;
    if (text) this.ignoreFiles.set(path, text);
    if (isNestedRepo && !this.frozen) this.ignoreFiles.set(`${path}/.git`, this.readExcludes(location));
    const scope = inherited.withOwnRules(this.ignoreFiles);
    const isCrowded = (type: string, count: number): boolean =>
      this.frozen ? this.crowded.has(`${path}/${type}`) : count > this.limits.ignoredFileCount;
    const isCurrent =
      cached?.scope === scope.key &&
      (cached.ignoredTypes ?? []).every(([type, count, was]) => isCrowded(type, count) === was);
    const newStamp = isFolderStampReliable(stats, this.startedAt) ? stamp : '';
    const listing = isCurrent ? cached : buildListing(location, readEntries(), scope, newStamp, isCrowded);
    for (const [type, , crowded] of listing.ignoredTypes ?? [])
      if (crowded) this.crowded.add(`${path}/${type}`);

    const mode = stats.mode & 0o7777;
    const folder: WalkedFolder = { kind: 'folder', path, location, mode, listing, children: [] };
    this.addFolder(folder);
    if (isNestedRepo) folder.children.push(['.git', omittedNode('nestedRepository')]);
    for (const name of listing.ignoredFolders ?? [])
      folder.children.push([name, omittedNode('ignored', folderIdentity(location + sep + name))]);
    for (const name of listing.folders) {
      const child = this.visitChild(location + sep + name, scope.child(name));
      if (child) folder.children.push([name, child]);
    }
    return folder;
  }

  /** With frozen rules, a folder that the earlier snapshot covered stays covered, even after a `git init` in it. */
  private entersRepository(path: string): boolean {
    return this.frozen?.wasFolder(path) ?? this.outer.extras?.includes('repositories') ?? false;
  }

  private visitChild(location: string, scope: IgnoreScope): WalkedFolder | OmittedNode | undefined {
    let stats: Stats | undefined;
    try {
      stats = lstatSync(location);
      return stats.isDirectory() ? this.visit(location, stats, scope) : undefined;
    } catch (error) {
      if (!(error instanceof Error && 'syscall' in error)) throw error;
      if (classifyFsError(error) === 'gone') return undefined;
      return omittedNode('unreadable', stats ? stampText(stats) : '');
    }
  }

  private addFolder(folder: WalkedFolder): void {
    const maxCount = this.limits.fileCount;
    const subfolders = this.folders.push(folder) - 1;
    this.fileCount += folder.listing.fileCount;
    if (Math.max(this.fileCount, subfolders) <= maxCount) return;
    const what = this.fileCount > maxCount ? 'files' : 'folders';
    throw new LimitExceededError(`more than ${maxCount.toLocaleString('en-US')} ${what}`);
  }
}

/** Changes when a folder is removed and created again, but not when its content changes. */
function folderIdentity(location: string): string {
  const stats = tryLstat(location);
  return typeof stats === 'string' ? stats : `${stats.ino}:${stats.birthtimeMs}`;
}
