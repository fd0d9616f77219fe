import { isDeepStrictEqual } from 'node:util';
import { byPath } from '../platform/files/paths';
import type { ObjectStore } from './store/object-store';
import { childPath, readFileList, readTree, type SnapshotNode } from './store/snapshot-tree';
import type { BlobId, Omission, SnapshotChange, SnapshotDiff, SnapshotEntry } from './types';

type CoveredNode = Exclude<SnapshotNode, { kind: 'omitted' }>;

/** Reads only the folders whose ids differ. Without `from`, everything counts as added. */
export function compareTrees(objects: ObjectStore, from: BlobId | undefined, to: BlobId): SnapshotDiff {
  const changes: SnapshotChange[] = [];
  const omissions: Omission[] = [];

  function visitFolder(path: string, beforeId?: BlobId, afterId?: BlobId): void {
    if (beforeId === afterId) return;
    const [before, after] = [beforeId, afterId].map((id) => (id ? readTree(objects, id) : undefined));
    const filesDiffer = before?.files !== after?.files;
    const nodesOf = (tree: typeof before): Map<string, SnapshotNode> =>
      new Map<string, SnapshotNode>(
        tree && [...tree.folders, ...(filesDiffer ? readFileList(objects, tree.files) : [])],
      );
    const [old, current] = [nodesOf(before), nodesOf(after)];
    for (const name of new Set([...old.keys(), ...current.keys()])) {
      visit(childPath(path, name), old.get(name), current.get(name));
    }
  }

  function visit(path: string, before?: SnapshotNode, after?: SnapshotNode): void {
    if (isDeepStrictEqual(before, after)) return;
    // A file that was replaced by an ignored folder still counts as deleted, and in the reverse case as added.
    if (isIgnored(before) || isIgnored(after)) {
      omissions.push({ path, reason: 'ignored' });
      const covered = (node?: SnapshotNode): SnapshotNode | undefined =>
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
          ...(before && { before: toSnapshotEntry(before) }),
          ...(after && { after: toSnapshotEntry(after) }),
        });
      }
      visitFolder(path, subtreeId(before), subtreeId(after));
    }
  }

  visitFolder('', from, to);
  return { changes: changes.sort(byPath), omissions: omissions.sort(byPath) };
}

export function toSnapshotEntry(node: CoveredNode): SnapshotEntry {
  return node.kind === 'folder' ? { kind: 'folder', mode: node.mode } : node;
}

function isIgnored(node?: SnapshotNode): boolean {
  return node?.kind === 'omitted' && node.reason === 'ignored';
}

function subtreeId(node?: CoveredNode): BlobId | undefined {
  return node?.kind === 'folder' ? node.tree : undefined;
}
