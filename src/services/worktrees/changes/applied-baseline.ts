// Finds which of a worktree's current changes were applied before, even across branch switches.
import type { Git } from '../../platform/git/git';
import { diffTrees, editTree } from '../../platform/git/trees';
import type { TreeState } from '../worktree-store';
import { mergeTrees } from './merge-trees';
import { isHeadMove, type ReflogEntry } from './own-commits';
import type { WorktreeHistory } from './worktree-history';

/**
 * The tree that new work is compared with: what was applied, plus what the worktree took from elsewhere since.
 * `applies` are newest first, and `present` is the tree of the worktree's current files.
 */
export async function appliedBaseline(
  git: Git,
  root: string,
  { start, reflog }: Pick<WorktreeHistory, 'start' | 'reflog'>,
  applies: readonly TreeState[],
  present: string,
): Promise<string> {
  const [applied, ...earlier] = applies;
  if (!applied) return start;
  const expected = await mergeTrees(git, root, applied.start, applied.tree, start);
  if (continuesFrom(reflog, applied)) return expected;

  // Applied work left on another branch is not a deletion, and work that came along in the switch is not new.
  const missing = await diffTrees(git, root, present, await mergeTrees(git, root, start, present, expected));
  const retained = [...(await diffTrees(git, root, start, expected))].filter(([path]) => !missing.has(path));
  const before = await appliedBaseline(git, root, { start, reflog }, earlier, present);
  return editTree(git, root, before, new Map(retained.map(([path, { after }]) => [path, after])));
}

/** Whether HEAD has returned from every branch switch since the apply. */
function continuesFrom(reflog: readonly ReflogEntry[], { head, reflogLength = 0 }: TreeState): boolean {
  // Reflog entries may have expired since the apply, which shifts the index.
  const at =
    reflog[reflogLength - 1]?.commit === head
      ? reflogLength - 1
      : reflog.findLastIndex(({ commit }) => commit === head);
  let previous = reflog[Math.max(at, 0)]?.commit;
  let switchedFrom: string | undefined;
  for (const entry of reflog.slice(at + 1)) {
    if (entry.action.startsWith('checkout: ') && entry.commit !== previous)
      switchedFrom = entry.commit === switchedFrom ? undefined : (switchedFrom ?? previous);
    // Uncommitted work comes along in a switch, so this commit may have taken it to the other branch.
    else if (switchedFrom === head && !isHeadMove(entry)) return false;
    previous = entry.commit;
  }
  return switchedFrom === undefined;
}
