import { isDeepStrictEqual } from 'node:util';
import { byPath } from '../platform/files/paths';
import type { Objects } from './store/objects';
import { childPath, type OmittedNode, readFiles, readTree, type Tree, type TreeNode } from './store/trees';
import type { BlobId, Change, Comparison, Entry, Omission, Snapshot } from './types';

type Covered = Exclude<TreeNode, OmittedNode>;

export function compare(objects: Objects, before: Snapshot, after: Snapshot): Comparison {
  return compareTrees(objects, before.tree, after.tree);
}

export function omissionsOf(objects: Objects, snapshot: Snapshot): readonly Omission[] {
  return compareTrees(objects, undefined, snapshot.tree).omissions;
}

/** Reads only the folders whose ids differ. */
function compareTrees(objects: Objects, beforeRoot: BlobId | undefined, afterRoot: BlobId): Comparison {
  const changes: Change[] = [];
  const omissions: Omission[] = [];

  function visitFolder(path: string, beforeId?: BlobId, afterId?: BlobId): void {
    if (beforeId === afterId) return;
    const [before, after] = [beforeId, afterId].map((id) => (id ? readTree(objects, id) : undefined));
    const filesDiffer = before?.files !== after?.files;
    const nodesOf = (tree?: Tree): Map<string, TreeNode> =>
      new Map<string, TreeNode>(
        tree && [...tree.folders, ...(filesDiffer ? readFiles(objects, tree.files) : [])],
      );
    const [old, current] = [nodesOf(before), nodesOf(after)];
    for (const name of new Set([...old.keys(), ...current.keys()])) {
      visit(childPath(path, name), old.get(name), current.get(name));
    }
  }

  function visit(path: string, before?: TreeNode, after?: TreeNode): void {
    if (isDeepStrictEqual(before, after)) return;
    // A file that was replaced by an ignored folder still counts as deleted, and in the reverse case as added.
    if (isIgnored(before) || isIgnored(after)) {
      omissions.push({ path, reason: 'ignored' });
      const covered = (node?: TreeNode): TreeNode | undefined =>
        node?.kind === 'omitted' ? undefined : node;
      return visit(path, covered(before), covered(after));
    }
    // If one side is omitted, nothing at or below the path can be reported as added or deleted.
    if (after?.kind === 'omitted') omissions.push({ path, reason: after.reason });
    else if (before?.kind === 'omitted') omissions.push({ path, reason: before.reason });
    else {
      const sameFolder = before?.kind === 'folder' && after?.kind === 'folder' && before.mode === after.mode;
      if (!sameFolder) {
        changes.push({
          path,
          ...(before && { before: entryOf(before) }),
          ...(after && { after: entryOf(after) }),
        });
      }
      visitFolder(path, treeOf(before), treeOf(after));
    }
  }

  visitFolder('', beforeRoot, afterRoot);
  return { changes: changes.sort(byPath), omissions: omissions.sort(byPath) };
}

export function entryOf(node: Covered): Entry {
  return node.kind === 'folder' ? { kind: 'folder', mode: node.mode } : node;
}

function isIgnored(node?: TreeNode): boolean {
  return node?.kind === 'omitted' && node.reason === 'ignored';
}

function treeOf(node?: Covered): BlobId | undefined {
  return node?.kind === 'folder' ? node.tree : undefined;
}
