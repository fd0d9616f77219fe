import type { Git } from '../../platform/git/git';
import { isAbsent, type GitFile } from '../../platform/git/raw-diff';
import { diffTrees, editTree } from '../../platform/git/trees';
import { GitHistory, mergeContent } from '../../review';

/** Three-way merge of trees: applies the change from `base` to `target` to `current`. `target` wins conflicts. */
export async function mergeTrees(
  git: Git,
  root: string,
  base: string,
  current: string,
  target: string,
): Promise<string> {
  if (base === current) return target;
  const [ours, theirs] = await Promise.all([
    diffTrees(git, root, base, current),
    diffTrees(git, root, base, target),
  ]);
  const files = new Map<string, GitFile>();
  for (const [path, { before, after }] of theirs) {
    const changed = ours.get(path)?.after;
    files.set(path, changed ? await mergeFile(git, root, path, before, changed, after) : after);
  }
  return editTree(git, root, current, files);
}

/** Merges the checked-out content, because a filter such as git-crypt stores blobs that are not text. */
async function mergeFile(
  git: Git,
  root: string,
  path: string,
  base: GitFile,
  current: GitFile,
  target: GitFile,
): Promise<GitFile> {
  const sides = [base, current, target];
  if (current.object === target.object) return target;
  if (sides.some((side) => isAbsent(side) || !side.mode.startsWith('100'))) return target;
  const history = new GitHistory(git);
  const [before, ours, theirs] = await Promise.all(
    sides.map((side) => history.content(root, path, side, undefined)),
  );
  const { content } = mergeContent(before, ours, theirs);
  if (content?.kind !== 'file') return target;
  const store = ['-c', 'core.safecrlf=false', 'hash-object', '-w', '--stdin', `--path=${path}`];
  const mode = current.mode === base.mode ? target.mode : current.mode;
  return { mode, object: await git.text(root, store, content.bytes) };
}
