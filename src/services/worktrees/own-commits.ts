// Tells the commits that were made in a worktree from those that it took from elsewhere, by HEAD's reflog.

/** Git does not translate these. What is not known to be a mere move counts as work, so that none is left out. */
const MOVES = [
  /^(checkout|reset|clone): /,
  /^(pull|rebase)\b.*? \((start|reset|abort)\): /,
  // A rebase's other entries end in a commit's subject, which may say anything.
  /^(pull|rebase|merge|cherry-pick)\b(?!.* \(\w+\): ).*: (fast-forward( \(.*\))?$|checkout )/i,
];
const REPLAY = /^(pull|rebase)\b/;

export interface Commit {
  readonly parents: readonly string[];
  /** Its author, date and subject, which a rebase keeps. */
  readonly signature: string;
}

export interface ReflogEntry {
  readonly commit: string;
  readonly action: string;
}

/**
 * `commits` are all that may be its own, and `reflog` is oldest first. A commit's first appearance decides.
 * `foreignSignatures` are those of other commits, which a rebase may have replayed.
 */
export function findOwnCommits(
  commits: ReadonlyMap<string, Commit>,
  reflog: readonly ReflogEntry[],
  foreignSignatures: readonly string[],
): Set<string> {
  const own = new Set<string>();
  const seen = new Set<string>();
  const foreign = new Set(foreignSignatures);
  reflog.forEach(({ commit, action }, index) => {
    // What lies before the first entry was there from the start, or its entries have expired.
    const hasMoved = isMove({ action }) && (index > 0 || action.startsWith('clone'));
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

/** Whether HEAD went to a commit that was there before. */
export function isMove({ action }: Pick<ReflogEntry, 'action'>): boolean {
  return MOVES.some((move) => move.test(action));
}

export function hasRebased(reflog: readonly ReflogEntry[]): boolean {
  return reflog.some(({ action }) => REPLAY.test(action));
}

/** The commits that a checkout moved away from. */
export function switchedFrom(reflog: readonly ReflogEntry[]): string[] {
  return reflog.flatMap(({ commit, action }, index) => {
    const previous = reflog[index - 1]?.commit ?? commit;
    return action.startsWith('checkout: ') && previous !== commit ? [previous] : [];
  });
}
