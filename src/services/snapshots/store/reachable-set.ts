import type { BlobId, Snapshot } from '../types';
import type { ObjectStore } from './object-store';
import { readFileList, readTree } from './snapshot-tree';

/** The objects reachable from some snapshots. A file's content can equal a tree's, so each kind has its own set. */
export class ReachableSet {
  readonly trees = new Set<BlobId>();
  readonly all = new Set<BlobId>();
  readonly fileLists = new Set<BlobId>();

  /** Objects that are already in `known` are neither walked nor added. */
  constructor(
    private readonly objects: ObjectStore,
    private readonly known?: ReachableSet,
  ) {}

  /** Run this in a transaction. An object that is missing from the store is added, but not followed. */
  addSnapshot({ tree, rules }: Snapshot): this {
    this.addBlob(rules);
    this.addTree(tree);
    return this;
  }

  addBlob(id: BlobId): void {
    if (!this.known?.all.has(id)) this.all.add(id);
  }

  merge(other: ReachableSet): void {
    for (const id of other.trees) this.trees.add(id);
    for (const id of other.fileLists) this.fileLists.add(id);
    for (const id of other.all) this.all.add(id);
  }

  private addTree(id: BlobId): void {
    if (!this.markVisited('trees', id)) return;
    const { files, folders } = readTree(this.objects, id);
    if (this.markVisited('fileLists', files)) {
      for (const [, node] of readFileList(this.objects, files)) {
        if (node.kind !== 'omitted') this.addBlob(node.blob);
      }
    }
    for (const [, node] of folders) if (node.kind === 'folder') this.addTree(node.tree);
  }

  private markVisited(kind: 'trees' | 'fileLists', id: BlobId): boolean {
    if (this[kind].has(id) || this.known?.[kind].has(id)) return false;
    this[kind].add(id);
    this.addBlob(id);
    return this.objects.has(id);
  }
}
