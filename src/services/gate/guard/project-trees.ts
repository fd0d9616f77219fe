import { join } from 'node:path';
import { childPath, type Snapshot, type SnapshotEntry, type Snapshots } from '../../snapshots';
import type { ProjectTree } from './baseline';

/** `limit` is in words, such as "more than 200,000 files". */
export class FolderTooLargeError extends Error {
  constructor(limit: string) {
    super(`The gate cannot tell whether the folder changes, because it is past a limit: ${limit}.`);
  }
}

export interface TreeChange {
  readonly path: string;
  readonly isNew: boolean;
  /** Identifies the path's current content. */
  readonly content: string;
}

/** A changed path with its two versions. One that a snapshot omits has neither. */
export interface EntryChange {
  readonly path: string;
  readonly before?: SnapshotEntry;
  readonly after?: SnapshotEntry;
}

/** Snapshots a whole folder. A snapshot omits the content of a nested repository, so each gets its own. */
export class ProjectTrees {
  constructor(private readonly snapshots: Snapshots) {}

  /** With `frozen`, that tree's ignore rules apply instead of the current ones. Throws `FolderTooLargeError`. */
  async take(folder: string, frozen: ProjectTree = []): Promise<ProjectTree> {
    const rules = new Map(frozen);
    const tree: [string, Snapshot][] = [];
    const paths = [''];
    for (const path of paths) {
      const result = await this.snapshots.take(join(folder, path), rules.get(path));
      if ('limit' in result) throw new FolderTooLargeError(result.limit);
      tree.push([path, result.snapshot]);
      for (const omission of await this.snapshots.omissions(result.snapshot)) {
        const isRepository = omission.reason === 'nestedRepository' && !omission.path.endsWith('/.git');
        if (isRepository) paths.push(childPath(path, omission.path));
      }
    }
    return tree;
  }

  async changes(before: ProjectTree, after: ProjectTree): Promise<TreeChange[]> {
    const [old, current] = [new Map(before), new Map(after)];
    const found: TreeChange[] = [];
    for (const root of new Set([...old.keys(), ...current.keys()])) {
      const [from, to] = [old.get(root), current.get(root)];
      if (!from || !to) {
        found.push({ path: root, isNew: !from, content: to?.tree ?? '' });
        continue;
      }
      const { changes, omissions } = await this.snapshots.compare(from, to);
      for (const { path, before, after } of changes) {
        found.push({ path: childPath(root, path), isNew: !before, content: JSON.stringify(after ?? '') });
      }
      for (const { path, reason } of omissions) {
        // An omitted file has no content id, so use the whole tree's id to tell its versions apart.
        const change = { path: childPath(root, path), isNew: false, content: to.tree };
        if (reason !== 'nestedRepository') found.push(change);
      }
    }
    return found;
  }

  /** Like `changes`, but with each path's versions. */
  async entryChanges(before: ProjectTree, after: ProjectTree): Promise<EntryChange[]> {
    const [old, current] = [new Map(before), new Map(after)];
    const found: EntryChange[][] = [];
    for (const root of new Set([...old.keys(), ...current.keys()])) {
      const [from, to] = [old.get(root), current.get(root)];
      const diff = from && to && (await this.snapshots.compare(from, to));
      const omitted = diff?.omissions
        .filter(({ reason }) => reason !== 'nestedRepository')
        .map(({ path }) => ({ path }));
      const all = [...(diff?.changes ?? []), ...(omitted ?? [])];
      found.push(
        diff ? all.map((change) => ({ ...change, path: childPath(root, change.path) })) : [{ path: root }],
      );
    }
    return found.flat();
  }

  /** Whether the tree includes a file at this path, or would if the file existed. */
  async covers(tree: ProjectTree, path: string): Promise<boolean> {
    const [root, snapshot] = tree.findLast(([root]) => root === '' || path.startsWith(`${root}/`)) ?? [];
    return !!snapshot && this.snapshots.covers(snapshot, root ? path.slice(root.length + 1) : path);
  }
}
