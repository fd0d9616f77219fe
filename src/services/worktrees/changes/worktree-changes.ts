import { readdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { Git } from '../../platform/git/git';
import { isAbsent, isGitlinkChange, type GitChange } from '../../platform/git/raw-diff';
import { headCommit, isAncestor, requireRepository } from '../../platform/git/repository';
import { isCheckedOut, isManagedSubmodule } from '../../platform/git/submodules';
import { diffTrees, editTree, readCheckoutFiles } from '../../platform/git/trees';
import type { TreeState, Worktree } from '../worktree-store';
import { appliedBaseline } from './applied-baseline';
import { findIgnored } from './ignored-files';
import { readWorktreeHistory } from './worktree-history';

export interface WorktreeChange extends GitChange {
  /** The path of the submodule that has the file, or empty. */
  readonly submodule: string;
}

/** What was done in a worktree and not applied, whether committed or not. Paths are from its root. */
export interface WorktreeChanges {
  /** The state of the worktree itself, followed by those of its submodules. */
  readonly states: readonly TreeState[];
  readonly changes: ReadonlyMap<string, WorktreeChange>;
  /** Nested repositories, and submodules with a change that cannot be applied as files. */
  readonly nested: readonly string[];
  readonly outputs: readonly string[];
  /** Files that are still there, but no longer tracked and now ignored. */
  readonly ignored: readonly string[];
  /** How many commits the worktree took from elsewhere that the target lacks. */
  readonly foreignCommits: number;
}

export interface ChangesQuery {
  readonly into: string;
  /** The states at earlier applies, newest first. Work up to those states is left out. */
  readonly applied: readonly TreeState[];
  readonly outputs: ReadonlySet<string>;
}

export function readChanges(git: Git, worktree: Worktree, query: ChangesQuery): Promise<WorktreeChanges> {
  return readRepository(git, worktree, query, '', worktree.base);
}

async function readRepository(
  git: Git,
  worktree: Worktree,
  query: ChangesQuery,
  path: string,
  base: string,
): Promise<WorktreeChanges> {
  const root = join(worktree.path, path);
  const fromRoot = (file: string): string => posix.join(path, file);
  const files = await readCheckoutFiles(git, root);
  const targetHead = await headCommit(git, join(query.into, path));
  const history = await readWorktreeHistory(git, root, { base, targetHead, present: files.tree });
  const applies = query.applied.filter((state) => state.path === path);
  const since = await appliedBaseline(git, root, history, applies, files.tree);
  const all = [...(await diffTrees(git, root, since, files.tree))];
  const missing = all.filter(([, { after }]) => isAbsent(after)).map(([file]) => file);
  const stillThere = await findIgnored(git, root, missing);

  const groups = Object.groupBy(all, ([file, change]) => {
    if (isGitlinkChange(change)) return 'links';
    if (query.outputs.has(fromRoot(file))) return 'outputs';
    return stillThere.has(file) ? 'ignored' : 'own';
  });
  const { own = [], links = [], outputs = [], ignored = [] } = groups;
  // What is left out must not count as applied.
  const excluded = new Map([...links, ...outputs, ...ignored].map(([file, { before }]) => [file, before]));
  const tree = await editTree(git, root, files.tree, excluded);
  const parts: WorktreeChanges[] = [
    {
      states: [{ path, tree, start: history.start, head: history.head, reflogLength: history.reflog.length }],
      changes: new Map(own.map(([file, change]) => [fromRoot(file), { ...change, submodule: path }])),
      nested: [...files.nested, ...links.map(([file]) => file)].map(fromRoot),
      outputs: outputs.map(([file]) => fromRoot(file)),
      ignored: ignored.map(([file]) => fromRoot(file)),
      foreignCommits: history.foreignCommits,
    },
  ];
  for (const [name, commit] of files.submodules) {
    if ((await readdir(join(root, name)).catch(() => [])).length === 0) continue;
    const isReadable = await isManagedSubmodule(git, await requireRepository(git, root), name);
    const start = excluded.get(name)?.object ?? commit;
    if (isReadable) parts.push(await readSubmodule(git, worktree, query, fromRoot(name), start));
    else parts.push(skippedRepository(fromRoot(name)));
  }
  return {
    states: parts.flatMap(({ states }) => states),
    changes: new Map(parts.flatMap(({ changes }) => [...changes])),
    nested: [...new Set(parts.flatMap(({ nested }) => nested))],
    outputs: parts.flatMap(({ outputs }) => outputs),
    ignored: parts.flatMap(({ ignored }) => ignored),
    foreignCommits: history.foreignCommits,
  };
}

/** A submodule's files can be applied if the target has it checked out. A change of its commit cannot. */
async function readSubmodule(
  git: Git,
  worktree: Worktree,
  query: ChangesQuery,
  path: string,
  commit: string,
): Promise<WorktreeChanges> {
  const work = await readRepository(git, worktree, query, path, commit);
  const hasMoved = !(await isAncestor(git, join(worktree.path, path), 'HEAD', commit));
  if (work.changes.size > 0 && !(await isCheckedOut(git, join(query.into, path))))
    return skippedRepository(path);
  return hasMoved ? { ...work, nested: [path, ...work.nested] } : work;
}

function skippedRepository(path: string): WorktreeChanges {
  return { states: [], changes: new Map(), nested: [path], outputs: [], ignored: [], foreignCommits: 0 };
}
