import type { BlobId, Omission, SnapshotEntry } from '../types';
import type { ObjectStore } from './object-store';

/** An entry whose content is not stored. `stamp` changes when its metadata does. */
export interface OmittedNode {
  readonly kind: 'omitted';
  readonly reason: Omission['reason'];
  readonly stamp: string;
}

export type FileNode = Exclude<SnapshotEntry, { kind: 'folder' }> | OmittedNode;
export type FolderNode =
  { readonly kind: 'folder'; readonly tree: BlobId; readonly mode: number } | OmittedNode;
export type SnapshotNode = FileNode | FolderNode;

/** Sorted by name. */
export type NamedEntries<T> = readonly (readonly [name: string, node: T])[];

/** One folder. Its file list is a separate object, so that a change in a subfolder does not rewrite it. */
export interface SnapshotTree {
  readonly files: BlobId;
  readonly folders: NamedEntries<FolderNode>;
}

export function omittedNode(reason: OmittedNode['reason'], stamp = ''): OmittedNode {
  return { kind: 'omitted', reason, stamp };
}

/** Object ids are hashes of this encoding, so the order of the keys is part of the format. */
export function encodeTree(value: SnapshotTree | NamedEntries<FileNode>): Buffer {
  return Buffer.from(JSON.stringify(value));
}

export function readTree(objects: ObjectStore, id: BlobId): SnapshotTree {
  return JSON.parse(objects.read(id).toString()) as SnapshotTree;
}

export function readFileList(objects: ObjectStore, id: BlobId): NamedEntries<FileNode> {
  return JSON.parse(objects.read(id).toString()) as NamedEntries<FileNode>;
}

export function childPath(parent: string, name: string): string {
  return parent === '' ? name : `${parent}/${name}`;
}

export function isFolderIn(objects: ObjectStore, root: BlobId, path: string): boolean {
  let tree = root;
  for (const part of path.split('/')) {
    const node = readTree(objects, tree).folders.find(([name]) => name === part)?.[1];
    if (node?.kind !== 'folder') return false;
    tree = node.tree;
  }
  return true;
}
