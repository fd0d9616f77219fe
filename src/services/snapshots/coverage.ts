import { isAbsolute, sep } from 'node:path';
import { readRules, Scope } from './rules/rules';
import type { Objects } from './store/objects';
import { childPath, readFiles, readTree, type TreeNode } from './store/trees';
import type { BlobId, Snapshot } from './types';

interface Folder {
  readonly scope: Scope;
  readonly nodes: ReadonlyMap<string, TreeNode>;
}

/** Says which paths a snapshot covers. Questions come in runs, so it remembers the last snapshot's folders. */
export class Coverage {
  private last: ReturnType<Coverage['open']> | undefined;

  constructor(private readonly objects: Objects) {}

  covers(snapshot: Snapshot, path: string): boolean {
    const names = path.replaceAll(sep, '/').split('/');
    if (isAbsolute(path) || names.some((name) => ['', '.', '..'].includes(name))) return false;
    if (this.last?.snapshot.tree !== snapshot.tree || this.last.snapshot.rules !== snapshot.rules) {
      this.last = this.open(snapshot);
    }

    let folder = this.last.root;
    for (const [index, name] of names.entries()) {
      const isFolder = index < names.length - 1;
      const node = folder.nodes.get(name);
      if (node?.kind === 'omitted' || folder.scope.excludes(name, isFolder)) return false;
      if (!isFolder) break;
      // What lies behind a link was never looked at.
      if (node?.kind === 'symlink') return false;
      folder = this.last.enter(folder, name, node?.kind === 'folder' ? node.tree : undefined);
    }
    return true;
  }

  private open(snapshot: Snapshot): {
    readonly snapshot: Snapshot;
    readonly root: Folder;
    enter(parent: Folder, name: string, tree?: BlobId): Folder;
  } {
    const rules = readRules(this.objects, snapshot.rules);
    const ignoreFiles = new Map(rules.ignoreFiles);
    const folders = new Map<string, Folder>();
    const load = (scope: Scope, tree?: BlobId): Folder => ({
      scope: scope.withIgnoreFile(ignoreFiles.get(scope.path)),
      nodes: tree ? this.nodesOf(tree) : new Map(),
    });
    return {
      snapshot,
      root: load(Scope.root(rules), snapshot.tree),
      enter(parent, name, tree) {
        const path = childPath(parent.scope.path, name);
        const folder = folders.get(path) ?? load(parent.scope.child(name), tree);
        folders.set(path, folder);
        return folder;
      },
    };
  }

  private nodesOf(id: BlobId): Map<string, TreeNode> {
    const { files, folders } = readTree(this.objects, id);
    return new Map<string, TreeNode>([...folders, ...readFiles(this.objects, files)]);
  }
}
