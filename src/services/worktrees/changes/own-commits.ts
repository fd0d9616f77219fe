// Uses HEAD's reflog to separate the commits made in a worktree from those that it took from elsewhere.

/** Reflog actions that only move HEAD; Git never translates them. Any other counts as work, so none is missed. */
const HEAD_MOVES = [
  /^(checkout|reset|clone): /,
  /^(pull|rebase)\b.*? \((start|reset|abort)\): /,
  // A rebase's other entries end in a commit subject, which must not be mistaken for an action.
  /^(pull|rebase|merge|cherry-pick)\b(?!.* \(\w+\): ).*: (fast-forward( \(.*\))?$|checkout )/i,
];
const REPLAY = /^(pull|rebase)\b/;

export interface CommitInfo {
  readonly parents: readonly string[];
  /** The commit's author, date and subject, which a rebase preserves. */
  readonly signature: string;
}

export interface ReflogEntry {
  readonly commit: string;
  readonly action: string;
}

/**
 * `commits` are the candidates, and `reflog` is oldest first. A commit's first appearance in it decides.
 * `foreignSignatures` are those of other commits, which a rebase may have replayed.
 */
export function findOwnCommits(
  commits: ReadonlyMap<string, CommitInfo>,
  reflog: readonly ReflogEntry[],
  foreignSignatures: readonly string[],
): Set<string> {
  const own = new Set<string>();
  const seen = new Set<string>();
  const foreign = new Set(foreignSignatures);
  reflog.forEach(({ commit, action }, index) => {
    // Commits before the first entry were there from the start, or their entries have expired.
    const hasMoved = isHeadMove({ action }) && (index > 0 || action.startsWith('clone'));
    const isReplay = REPLAY.test(action) && foreign.has(commits.get(commit)?.signature ?? '');
    const pending: [id: string, isOwn: boolean][] = [[commit, !hasMoved && !isReplay]];
    for (const [id, isOwn] of pending) {
      const found = commits.get(id);
      if (!found || seen.has(id)) continue;
      seen.add(id);
      if (isOwn) own.add(id);
      else foreign.add(found.signature);
      found.parents.forEach((parent, position) => pending.push([parent, isOwn && position === 0]));
    }
  });
  return own;
}

/** Whether HEAD moved to a commit that already existed. */
export function isHeadMove({ action }: Pick<ReflogEntry, 'action'>): boolean {
  return HEAD_MOVES.some((move) => move.test(action));
}

export function hasRebased(reflog: readonly ReflogEntry[]): boolean {
  return reflog.some(({ action }) => REPLAY.test(action));
}

export function switchedFromCommits(reflog: readonly ReflogEntry[]): string[] {
  return reflog.flatMap(({ commit, action }, index) => {
    const previous = reflog[index - 1]?.commit ?? commit;
    return action.startsWith('checkout: ') && previous !== commit ? [previous] : [];
  });
}
