// An amend, a reset or a rebase can replace commits that the worktree did not make. What it changes in them is work,
// so the new commit is treated as if it had been made on top of the one that it replaces.
import { isHeadMove, type CommitInfo, type ReflogEntry } from './own-commits';

const AMEND = /^(commit \(amend\)|rebase\b[^:]* \((fixup|squash|reword)\)): /;
const REWIND = /^(?:reset: moving to|rebase\b[^:]* \(start\): checkout) (.*)$/;
/** Matches `HEAD~2` or a commit id, but not a branch name, which may mean a switch to that branch. */
const NAMES_A_COMMIT = /[~^]|^[0-9a-f]{7,}$/;

export interface RewriteQueries {
  isAncestor(commit: string, of: string): Promise<boolean>;
  /** Whether the files still have changes that the worktree began with and that `commit` lacks. */
  keepsChangesSince(commit: string): Promise<boolean>;
}

/** The parents to assume for the commits that replace others. `reflog` is oldest first. */
export async function findRewrites(
  commits: ReadonlyMap<string, CommitInfo>,
  reflog: readonly ReflogEntry[],
  queries: RewriteQueries,
): Promise<Map<string, string[]>> {
  const rewrites = new Map<string, string[]>();
  const visited = new Set<string>();
  /** For each commit that HEAD was rewound to: where it came from. */
  const rewoundFrom = new Map<string, string>();
  /** The rewind targets on which nothing has been committed since. */
  const open = new Set<string>();
  let previous: string | undefined;
  for (const entry of reflog) {
    const { commit, action } = entry;
    if (previous && previous !== commit) {
      const replaced = (open.has(previous) && rewoundFrom.get(previous)) || previous;
      const target = REWIND.exec(action)?.[1];
      const [first, ...merged] = commits.get(commit)?.parents ?? [];
      if (target !== undefined && (await queries.isAncestor(commit, previous))) {
        // A rewind to a commit that HEAD has visited only undoes the worktree's own commit, merge or pull.
        const isNew = !visited.has(commit);
        if (isNew && (NAMES_A_COMMIT.test(target) || (await queries.keepsChangesSince(commit))))
          rewoundFrom.set(commit, replaced);
        open.add(commit);
      } else if (commits.has(commit) && !visited.has(commit) && !isHeadMove(entry)) {
        if (AMEND.test(action)) rewrites.set(commit, [replaced]);
        else if (first === previous && replaced !== previous) rewrites.set(commit, [replaced, ...merged]);
      }
      if (!action.startsWith('checkout: ')) open.delete(previous);
    }
    visited.add(commit);
    previous = commit;
  }
  return rewrites;
}
