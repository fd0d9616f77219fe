// Finds which of a worktree's current changes were applied before, even across branch switches.
import type { Git } from '../platform/git/git';
import { diffTrees, editTree } from '../platform/git/trees';
import type { WorkState } from './worktree-store';
import type { WorkHistory } from './history';
import { mergeTrees } from './merge-trees';
import { isMove, type ReflogEntry } from './own-commits';

/**
 * The tree that new work is compared with: what was applied, plus what the worktree took from elsewhere since.
 * `applies` are newest first, and `present` is the tree of the worktree's current files.
 */
export async function appliedSoFar(
  git: Git,
  root: string,
  { start, reflog }: Pick<WorkHistory, 'start' | 'reflog'>,
  applies: readonly WorkState[],
  present: string,
): Promise<string> {
  const [applied, ...earlier] = applies;
  if (!applied) return start;
  const expected = await mergeTrees(git, root, applied.start, applied.tree, start);
  if (continuesFrom(reflog, applied)) return expected;

  // Applied work left on another branch is not a deletion, and work that came along in the switch is not new.
  const lacking = await diffTrees(git, root, present, await mergeTrees(git, root, start, present, expected));
  const carried = [...(await diffTrees(git, root, start, expected))].filter(([path]) => !lacking.has(path));
  const before = await appliedSoFar(git, root, { start, reflog }, earlier, present);
  return editTree(git, root, before, new Map(carried.map(([path, { after }]) => [path, after])));
}

/** Whether HEAD has returned from every branch switch since the apply. */
function continuesFrom(reflog: readonly ReflogEntry[], { head, reflogLength = 0 }: WorkState): boolean {
  // Reflog entries may have expired since the apply, which shifts the index.
  const at =
    reflog[reflogLength - 1]?.commit === head
      ? reflogLength - 1
      : reflog.findLastIndex(({ commit }) => commit === head);
  let previous = reflog[Math.max(at, 0)]?.commit;
  let left: string | undefined;
  for (const entry of reflog.slice(at + 1)) {
    if (entry.action.startsWith('checkout: ') && entry.commit !== previous)
      left = entry.commit === left ? undefined : (left ?? previous);
    // Uncommitted work comes along in a switch, so this commit may have taken it to the other branch.
    else if (left === head && !isMove(entry)) return false;
    previous = entry.commit;
  }
  return left === undefined;
}
