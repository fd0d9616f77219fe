import type { BlobId, Omission } from '../types';
import type { Objects } from './objects';

/** An entry whose content is not stored. `stamp` changes when its metadata does. */
export interface OmittedNode {
  readonly kind: 'omitted';
  readonly reason: Omission['reason'];
  readonly stamp: string;
}

export type FileNode =
  | { readonly kind: 'file'; readonly blob: BlobId; readonly mode: number }
  | { readonly kind: 'symlink'; readonly blob: BlobId }
  | OmittedNode;
export type FolderNode =
  { readonly kind: 'folder'; readonly tree: BlobId; readonly mode: number } | OmittedNode;
export type TreeNode = FileNode | FolderNode;

/** Sorted by name. */
export type Named<T> = readonly (readonly [name: string, node: T])[];

/** One folder. Its file list is a separate object, so that a change in a subfolder does not rewrite it. */
export interface Tree {
  readonly files: BlobId;
  readonly folders: Named<FolderNode>;
}

/** Object ids are hashes of this encoding, so the order of the keys is part of the format. */
export function encode(value: Tree | Named<FileNode>): Buffer {
  return Buffer.from(JSON.stringify(value));
}

export function readTree(objects: Objects, id: BlobId): Tree {
  return JSON.parse(objects.read(id).toString()) as Tree;
}

export function readFiles(objects: Objects, id: BlobId): Named<FileNode> {
  return JSON.parse(objects.read(id).toString()) as Named<FileNode>;
}

export function childPath(parent: string, name: string): string {
  return parent === '' ? name : `${parent}/${name}`;
}

export function isFolderIn(objects: Objects, root: BlobId, path: string): boolean {
  let tree = root;
  for (const part of path.split('/')) {
    const node = readTree(objects, tree).folders.find(([name]) => name === part)?.[1];
    if (node?.kind !== 'folder') return false;
    tree = node.tree;
  }
  return true;
}
