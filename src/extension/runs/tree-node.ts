import { treeNode, type Row as TreeRow, type TreeNode } from '../ui/row-tree';
import type { RunTarget } from './run-list';

export type RunNode = TreeNode<RunTarget>;

/** `opens` is a command without `wheelhouse.run.`. */
export interface Row extends Omit<TreeRow<RunTarget>, 'id'>, Pick<RunTarget, 'itemIds'> {
  readonly runId: string;
  /** Unique within the run, and the same from one refresh to the next. */
  readonly key: string;
}

export function node({ runId, itemIds, key, opens, ...row }: Row): RunNode {
  return treeNode<RunTarget>(
    { runId, itemIds },
    { ...row, id: `${runId}/${key}`, opens: opens && `run.${opens}` },
  );
}
