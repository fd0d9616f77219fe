import { rowNode, type RowNode, type TreeRow as TreeRow } from '../ui/row-tree';
import type { RunArgs } from './run-list';

export type RunNode = RowNode<RunArgs>;

/** `opens` is a command without `wheelhouse.run.`. */
export interface RunTreeRow extends Omit<TreeRow<RunArgs>, 'id'>, Pick<RunArgs, 'itemIds'> {
  readonly runId: string;
  /** Unique within the run, and the same from one refresh to the next. */
  readonly key: string;
}

export function runTreeNode({ runId, itemIds, key, opens, ...row }: RunTreeRow): RunNode {
  return rowNode<RunArgs>(
    { runId, itemIds },
    { ...row, id: `${runId}/${key}`, opens: opens && `run.${opens}` },
  );
}
