import { isAbsolute, sep } from 'node:path';
import { entryOf } from './compare';
import { readRules, Scope, typeOfFile } from './rules/rules';
import type { Objects } from './store/objects';
import { childPath, readFiles, readTree, type TreeNode } from './store/trees';
import type { BlobId, Lookup, Snapshot } from './types';

interface Folder {
  readonly scope: Scope;
  readonly nodes: ReadonlyMap<string, TreeNode>;
  isCrowded(name: string): boolean;
}

const UNCOVERED: Lookup = { isCovered: false, isIgnored: false };

/** Looks up paths in a snapshot. Lookups come in batches, so the last snapshot's folders are cached. */
export class Coverage {
  private last: ReturnType<Coverage['open']> | undefined;

  constructor(private readonly objects: Objects) {}

  look(snapshot: Snapshot, path: string): Lookup {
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
    const isCovered = !isIgnored || (!folder.isCrowded(fileName) && folder.scope.admitsIgnored(fileName));
    return { isCovered, isIgnored, entry: node && entryOf(node) };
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
      scope: scope.withOwnRules(ignoreFiles),
      isCrowded: (name) => rules.crowded?.includes(`${scope.path}/${typeOfFile(name)}`) ?? false,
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
