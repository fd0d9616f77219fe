import { isAbsolute, sep } from 'node:path';
import { toSnapshotEntry } from './compare';
import { fileTypeKey, IgnoreScope, readSnapshotRules } from './rules/ignore-scope';
import type { ObjectStore } from './store/object-store';
import { childPath, readFileList, readTree, type SnapshotNode } from './store/snapshot-tree';
import type { BlobId, PathLookup, Snapshot } from './types';

interface Folder {
  readonly scope: IgnoreScope;
  readonly nodes: ReadonlyMap<string, SnapshotNode>;
  isCrowded(name: string): boolean;
}

const UNCOVERED: PathLookup = { isCovered: false, isIgnored: false };

/** Looks up paths in a snapshot. Lookups come in batches, so the last snapshot's folders are cached. */
export class SnapshotCoverage {
  private last: ReturnType<SnapshotCoverage['open']> | undefined;

  constructor(private readonly objects: ObjectStore) {}

  lookup(snapshot: Snapshot, path: string): PathLookup {
    const names = path.replaceAll(sep, '/').split('/');
    if (isAbsolute(path) || names.some((name) => ['', '.', '..'].includes(name))) return UNCOVERED;
    if (this.last?.snapshot.tree !== snapshot.tree || this.last.snapshot.rules !== snapshot.rules) {
      this.last = this.open(snapshot);
    }

    let folder = this.last.root;
    const fileName = names.pop() ?? '';
    for (const name of names) {
      const node = folder.nodes.get(name);
      // A scan never follows links.
      if (node?.kind === 'symlink') return UNCOVERED;
      if (folder.scope.excludes(name, true)) return { isCovered: false, isIgnored: true };
      if (node?.kind === 'omitted') return UNCOVERED;
      folder = this.last.enter(folder, name, node?.kind === 'folder' ? node.tree : undefined);
    }
    const node = folder.nodes.get(fileName);
    const isIgnored = folder.scope.excludes(fileName, node?.kind === 'folder');
    if (node?.kind === 'omitted')
      return { isCovered: false, isIgnored: isIgnored || node.reason === 'ignored', isOmitted: true };
    const isCovered = !isIgnored || (!folder.isCrowded(fileName) && folder.scope.mayCoverIgnored(fileName));
    return { isCovered, isIgnored, entry: node && toSnapshotEntry(node) };
  }

  private open(snapshot: Snapshot): {
    readonly snapshot: Snapshot;
    readonly root: Folder;
    enter(parent: Folder, name: string, tree?: BlobId): Folder;
  } {
    const rules = readSnapshotRules(this.objects, snapshot.rules);
    const ignoreFiles = new Map(rules.ignoreFiles);
    const folders = new Map<string, Folder>();
    const load = (scope: IgnoreScope, tree?: BlobId): Folder => ({
      scope: scope.withOwnRules(ignoreFiles),
      isCrowded: (name) => rules.crowded?.includes(`${scope.path}/${fileTypeKey(name)}`) ?? false,
      nodes: tree ? this.readNodes(tree) : new Map(),
    });
    return {
      snapshot,
      root: load(IgnoreScope.root(rules), snapshot.tree),
      enter(parent, name, tree) {
        const path = childPath(parent.scope.path, name);
        const folder = folders.get(path) ?? load(parent.scope.child(name), tree);
        folders.set(path, folder);
        return folder;
      },
    };
  }

  private readNodes(id: BlobId): Map<string, SnapshotNode> {
    const { files, folders } = readTree(this.objects, id);
    return new Map<string, SnapshotNode>([...folders, ...readFileList(this.objects, files)]);
  }
}
