import type { Git } from '../git/git';
import { ancestorsOf, pathWithin } from '../paths';
import type { Contents } from '../review/content';
import { FolderView } from '../review/disk';
import { GitHistory } from '../review/git-history';
import type { Wish } from '../review/plan';
import type { Transactions } from '../review/transactions';
import type { Worktree, WorktreeStore } from '../store/worktree-store';
import { readWork, type Work } from './work';

/** Paths are relative to the repository's root. */
export type Applied =
  /** `files` were written, and may be none. `skipped` are submodules and nested repositories. */
  | { readonly status: 'done'; readonly files: readonly string[]; readonly skipped: readonly string[] }
  /** Nothing was changed. */
  | { readonly status: 'conflict'; readonly files: readonly string[] };

export interface ApplyOptions {
  /** For work that was applied and then discarded. */
  readonly fromStart?: boolean;
  /** The root of another checkout than the worktree's repository. */
  readonly into?: string;
  /** Files to leave as they are. They count as applied all the same. */
  readonly except?: readonly string[];
}

/** Keeps Git from collecting the tree that the next apply starts from. */
export function appliedRefOf({ name }: Worktree): string {
  return `refs/wheelhouse/applied/${name}`;
}

/** Merges a worktree's work into the files of its repository, all or not at all. */
export class Applier {
  constructor(
    private readonly git: Git,
    private readonly store: WorktreeStore,
    private readonly transactions: Transactions,
    private readonly contents: Contents,
  ) {}

  async apply(worktree: Worktree, { fromStart, into, except = [] }: ApplyOptions): Promise<Applied> {
    const { name } = worktree;
    const repository = into ?? worktree.repository;
    const work = await readWork(this.git, worktree, fromStart);
    const wishes = await this.wishesFor({ ...worktree, repository }, work);
    const attempt = await this.transactions.run({
      folder: repository,
      wishes: wishes.filter(({ path }) => !except.includes(path)),
      commit: () => this.store.update(name, { applied: work.tree }),
    });
    if ('conflicts' in attempt)
      return {
        status: 'conflict',
        files: attempt.conflicts.map(({ path }) => pathWithin(repository, path) ?? path),
      };

    // The files are written, and Git keeps a new object for weeks even without this.
    await this.git.textOrNothing(repository, ['update-ref', appliedRefOf(worktree), work.tree]);
    const files = attempt.written.changes.map(({ path }) => path).filter((path) => work.changes.has(path));
    return { status: 'done', files, skipped: work.nested };
  }

  private async wishesFor({ path: root, repository }: Worktree, { changes }: Work): Promise<Wish[]> {
    const history = new GitHistory(this.git);
    const ours = new FolderView(root, this.contents.maxBytes);
    const theirs = new FolderView(repository, this.contents.maxBytes);
    const wishes = await this.removedFolders([...changes.keys()], ours, theirs);
    for (const [path, change] of changes) {
      const before = await history.content(repository, path, change.before, await theirs.read(path));
      let after = await history.content(root, path, change.after, await ours.read(path));
      // Git knows only the executable bit. The other permissions are the user's own.
      if (before?.kind === 'file' && after?.kind === 'file' && change.before.mode === change.after.mode)
        after = { ...after, mode: before.mode };
      wishes.push({
        path,
        before: await this.contents.store(before),
        after: await this.contents.store(after),
      });
    }
    return wishes;
  }

  /** Git lists no folders. The writer leaves one that still holds something. */
  private async removedFolders(
    paths: readonly string[],
    ours: FolderView,
    theirs: FolderView,
  ): Promise<Wish[]> {
    const wishes: Wish[] = [];
    for (const path of new Set(paths.flatMap(ancestorsOf))) {
      if ((await ours.stat(path))?.isDirectory() || !(await theirs.stat(path))?.isDirectory()) continue;
      wishes.push({ path, before: await this.contents.store(await theirs.read(path)) });
    }
    return wishes;
  }
}
