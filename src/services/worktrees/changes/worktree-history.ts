import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Git } from '../../platform/git/git';
import { isAncestor, requireRepository } from '../../platform/git/repository';
import { diffTrees } from '../../platform/git/trees';
import { mergeTrees } from './merge-trees';
import { findOwnCommits, hasRebased, type CommitInfo, type ReflogEntry } from './own-commits';
import { findRewrites } from './rewrites';

const LOG = ['log', '-z', '--no-show-signature'];
/** A placeholder id for the commit that the current files would become. */
const UNCOMMITTED = 'uncommitted';

export interface WorktreeHistory {
  readonly head: string;
  readonly reflog: readonly ReflogEntry[];
  /** A commit or a tree: HEAD without the commits that were made here. */
  readonly start: string;
  /** How many of HEAD's commits came from elsewhere, and are neither in its base nor in the target. */
  readonly foreignCommits: number;
}

/** `present` is the tree of the current files. Commits reachable from `base` or `targetHead` are not work. */
export async function readWorktreeHistory(
  git: Git,
  root: string,
  { base, targetHead, present }: { base: string; targetHead?: string; present: string },
): Promise<WorktreeHistory> {
  const known = targetHead ? [base, targetHead] : [base];
  const merging = await readMergeHeads(git, root);
  const [head, reflog] = await Promise.all([
    git.text(root, ['rev-parse', '--verify', 'HEAD']),
    readReflog(git, root),
  ]);
  const tips = [...reflog.map(({ commit }) => commit), head, ...merging];
  const commits = await readCommits(git, root, tips, known);
  commits.set(UNCOMMITTED, { parents: [head, ...merging], signature: '' });
  const others = hasRebased(reflog) ? [...(await readCommits(git, root, known, [head])).values()] : [];
  const steps = [...reflog, { commit: UNCOMMITTED, action: '' }];
  const foreignSignatures = others.map(({ signature }) => signature);
  const own = findOwnCommits(commits, steps, foreignSignatures);
  const rewrites = await findRewrites(commits, steps, {
    isAncestor: (commit, of) => isAncestor(git, root, commit, of),
    async keepsChangesSince(commit) {
      const changed = await diffTrees(git, root, base, present);
      return [...(await diffTrees(git, root, commit, base)).keys()].some((path) => !changed.has(path));
    },
  });
  for (const [id, parents] of rewrites) {
    commits.set(id, { parents, signature: '' });
    own.add(id);
  }

  const relevant = sortedAncestry(UNCOMMITTED, commits);
  return {
    head,
    reflog,
    start: (await replayWithoutOwn(git, root, relevant, own)).get(UNCOMMITTED) ?? head,
    foreignCommits: relevant.filter(([id]) => !own.has(id)).length,
  };
}

/** Parents first, and the tip last. */
function sortedAncestry(tip: string, commits: ReadonlyMap<string, CommitInfo>): [string, CommitInfo][] {
  const sorted = new Map<string, CommitInfo>();
  const entered = new Set<string>();
  const pending = [tip];
  for (let id = pending.pop(); id !== undefined; id = pending.pop()) {
    const commit = commits.get(id);
    if (!commit) continue;
    if (entered.has(id)) sorted.set(id, commit);
    else pending.push(id, ...commit.parents.filter((parent) => !entered.has(parent)));
    entered.add(id);
  }
  return [...sorted];
}

/** The commits of a merge that is not committed yet. Throws during a rebase, when the files lack part of the work. */
async function readMergeHeads(git: Git, root: string): Promise<string[]> {
  const { gitFolder } = await requireRepository(git, root);
  if (['rebase-merge', 'rebase-apply'].some((name) => existsSync(join(gitFolder, name))))
    throw new Error(`A rebase is under way in ${root}. Finish it or abort it first.`);
  return (await readFile(join(gitFolder, 'MERGE_HEAD'), 'utf8').catch(() => '')).match(/\w+/g) ?? [];
}

/** Oldest first. */
export async function readReflog(git: Git, root: string): Promise<ReflogEntry[]> {
  const args = [...LOG, '--walk-reflogs', '--format=%H %gs', 'HEAD', '--'];
  const entries = await git.list(root, args).catch(() => []);
  return entries.reverse().map((entry) => {
    const space = entry.indexOf(' ');
    return { commit: entry.slice(0, space), action: entry.slice(space + 1) };
  });
}

/** Parents first. */
export async function readCommits(
  git: Git,
  root: string,
  tips: readonly string[],
  except: readonly string[],
): Promise<Map<string, CommitInfo>> {
  const format = '--format=%H %P%n%at %ae %s';
  const args = [...LOG, '--topo-order', '--reverse', format, '--ignore-missing', '--stdin'];
  const entries = await git.list(root, args, [...tips, ...except.map((id) => `^${id}`), ''].join('\n'));
  return new Map(
    entries.map((entry) => {
      const [ids = '', signature = ''] = entry.split('\n');
      const [id = '', ...parents] = ids.trim().split(' ');
      return [id, { parents, signature }];
    }),
  );
}

/** Replays the history without the worktree's own commits. Maps each affected commit to its replayed tree. */
async function replayWithoutOwn(
  git: Git,
  root: string,
  commits: readonly (readonly [string, CommitInfo])[],
  own: ReadonlySet<string>,
): Promise<Map<string, string>> {
  const replayed = new Map<string, string>();
  const replayOf = (id: string): string => replayed.get(id) ?? id;
  const emptyTree = (): Promise<string> => git.text(root, ['mktree']);
  for (const [id, { parents }] of commits) {
    if (!own.has(id) && !parents.some((parent) => replayed.has(parent))) continue;
    const [first = await emptyTree(), ...merged] = parents;
    let tree = replayOf(first);
    for (const other of merged) {
      const base = (await git.tryText(root, ['merge-base', first, other])) ?? (await emptyTree());
      tree = await mergeTrees(git, root, replayOf(base), tree, replayOf(other));
    }
    if (!own.has(id) && merged.length === 0) tree = await mergeTrees(git, root, first, tree, id);
    replayed.set(id, tree);
  }
  return replayed;
}
