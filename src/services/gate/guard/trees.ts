import { join } from 'node:path';
import type { Snapshots } from '../../snapshots/snapshots';
import { childPath } from '../../snapshots/store/trees';
import type { Snapshot } from '../../snapshots/types';
import type { Tree } from './state';

/** `limit` is in words, such as "more than 200,000 files". */
export class PastLimit extends Error {
  constructor(limit: string) {
    super(`The gate cannot tell whether the folder changes, because it is past a limit: ${limit}.`);
  }
}

export interface TreeChange {
  readonly path: string;
  readonly isNew: boolean;
  /** Stands for what is there now. */
  readonly content: string;
}

/** Whole folders. A snapshot sees only the top of a repository inside it, so each gets its own. */
export class Trees {
  constructor(private readonly snapshots: Snapshots) {}

  /** With `frozen`, no later ignore rule applies. Throws `PastLimit`. */
  async take(folder: string, frozen: Tree = []): Promise<Tree> {
    const rules = new Map(frozen);
    const tree: [string, Snapshot][] = [];
    const paths = [''];
    for (const path of paths) {
      const result = await this.snapshots.take(join(folder, path), rules.get(path));
      if ('limit' in result) throw new PastLimit(result.limit);
      tree.push([path, result.snapshot]);
      for (const omission of await this.snapshots.omissions(result.snapshot)) {
        const isRepository = omission.reason === 'nestedRepository' && !omission.path.endsWith('/.git');
        if (isRepository) paths.push(childPath(path, omission.path));
      }
    }
    return tree;
  }

  async changes(before: Tree, after: Tree): Promise<TreeChange[]> {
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
        // Only the whole tree's id tells one state of a file that was left out from another.
        const change = { path: childPath(root, path), isNew: false, content: to.tree };
        if (reason !== 'nestedRepository') found.push(change);
      }
    }
    return found;
  }

  /** Whether the tree holds a file at this path, or would have. */
  async covers(tree: Tree, path: string): Promise<boolean> {
    const [root, snapshot] = tree.findLast(([root]) => root === '' || path.startsWith(`${root}/`)) ?? [];
    return !!snapshot && this.snapshots.covers(snapshot, root ? path.slice(root.length + 1) : path);
  }
}
