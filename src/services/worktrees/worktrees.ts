import { randomBytes } from 'node:crypto';
import { mkdir, rm } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { messageOf } from '../../shared/errors';
import { Emitter } from '../events';
import type { Git } from '../git/git';
import { findRepository, requireRepository } from '../git/repository';
import type { Unreviewed } from '../review/unreviewed';
import { setupLogOf, type Worktree, type WorktreeStore } from '../store/worktree-store';
import { appliedRefOf, type Applied, type Applier, type ApplyOptions } from './apply';
import type { Claims } from './claims';
import type { Preparation, PrepareOptions } from './preparation';
import { readRecipe } from './recipe';
import { readTree, readWork } from './work';

/** Paths are short on Windows. */
const MAX_NAME_CHARS = 24;

export type Removal =
  | { readonly status: 'removed' }
  /** Nothing was removed. Ask again with `discard`. */
  | { readonly status: 'unapplied'; readonly files: readonly string[] };

/** Worktrees under the data folder, from making one to removing it. Asks nothing and shows nothing. */
export class Worktrees {
  private readonly changed = new Emitter<'here' | 'elsewhere'>();

  private readonly applied = new Emitter<{ from: string; into: string; files: readonly string[] }>();

  /** This process has copied these files from one checkout to another. */
  readonly onApplied = this.applied.event;
  /** One was made or removed, or changed its state. */
  readonly onChange = this.changed.event;

  constructor(
    private readonly git: Git,
    private readonly store: WorktreeStore,
    private readonly claims: Claims,
    private readonly preparation: Preparation,
    private readonly applier: Applier,
    private readonly unreviewed: Unreviewed,
    private readonly isTurnRunning: (root: string) => Promise<boolean>,
  ) {}

  /** Those that exist, newest first. */
  list(): Worktree[] {
    return this.store.all().filter(({ state }) => state !== 'gone');
  }

  /** Also finds one that is gone. */
  containing(folder: string): Worktree | undefined {
    return this.store.containing(folder);
  }

  /** The checkout whose worktree file counts for a folder. */
  async repositoryOf(folder: string): Promise<string> {
    return this.containing(folder)?.repository ?? (await requireRepository(this.git, folder)).root;
  }

  /** The file that holds the output of its last setup. */
  logOf(worktree: Worktree): string {
    return setupLogOf(worktree);
  }

  /** Makes an empty worktree on no branch, at the folder's current commit. Call `prepare` next. */
  async create(folder: string): Promise<Worktree> {
    const { root, prefix } = await requireRepository(this.git, folder);
    const commit = await this.git.textOrNothing(root, ['rev-parse', '--verify', 'HEAD']);
    if (!commit) throw new Error('A worktree starts from a commit, and this repository has none yet.');
    // One that is made from another belongs to the same repository.
    const { repository = root, origin = folder, base = commit } = this.containing(folder) ?? {};
    await readRecipe(repository);

    const name = nameFor(repository);
    const path = join(this.store.root, name);
    await mkdir(this.store.root, { recursive: true });
    await this.git.text(root, ['worktree', 'add', '--detach', '--no-checkout', path, commit]);
    const worktree: Worktree = {
      name,
      path,
      repository,
      origin,
      base,
      folder: resolve(path, prefix),
      filled: false,
      state: 'unfinished',
    };
    this.store.add(worktree);
    this.changed.fire('here');
    return worktree;
  }

  /** Before any turn: gives it the files that a checkout holds now, committed or not. They are not its work. */
  async fillFrom(worktree: Worktree, root: string): Promise<void> {
    const tree = await readTree(this.git, root);
    await this.git.text(worktree.path, ['read-tree', '--reset', '-u', '--no-recurse-submodules', tree]);
    await this.git.text(root, ['update-ref', appliedRefOf(worktree), tree]);
    await mkdir(worktree.folder, { recursive: true });
    this.update(worktree, { filled: true, applied: tree });
  }

  /** Resolves with the worktree as `ready`, or as `unfinished` with its problem. It is kept either way. */
  prepare(worktree: Worktree, options: PrepareOptions = {}): Promise<Worktree> {
    return this.claims.hold(worktree.name, async (cancelled) => {
      const current = await this.atRest(worktree);
      const signal = options.signal ? AbortSignal.any([cancelled, options.signal]) : cancelled;
      this.update(worktree, { state: 'preparing', problem: undefined });
      try {
        await this.preparation.run(current, options, signal);
        return this.update(worktree, { state: 'ready' });
      } catch (error) {
        const problem = signal.aborted ? 'The setup was cancelled.' : messageOf(error);
        return this.update(worktree, { state: 'unfinished', problem });
      }
    });
  }

  cancelSetup({ name }: Worktree): void {
    if (!this.claims.cancel(name)) throw new Error('The setup is not running in this window.');
  }

  /** Takes an unfinished worktree as it is, so that turns can start there. */
  skipSetup(worktree: Worktree): Promise<Worktree> {
    return this.claims.hold(worktree.name, async () => {
      if (!(await this.atRest(worktree)).filled)
        throw new Error('The worktree has no files yet. Run its setup.');
      return this.update(worktree, { state: 'ready', problem: undefined });
    });
  }

  /** The files that removing it would lose. Ignored ones do not count. */
  async unapplied(worktree: Worktree): Promise<string[]> {
    const current = this.current(worktree);
    if (current.state === 'gone' || !current.filled) return [];
    const { changes, nested } = await readWork(this.git, current);
    return [...changes.keys(), ...nested];
  }

  /** Applies what is new since the last time. */
  apply(worktree: Worktree, options: ApplyOptions = {}): Promise<Applied> {
    return this.claims.hold(worktree.name, async () => {
      const current = await this.atRest(worktree);
      // Every file would count as deleted.
      if (!current.filled) throw new Error('The worktree has no files yet.');
      const applied = await this.applier.apply(current, options);
      if (applied.status === 'done')
        this.applied.fire({
          from: current.path,
          into: options.into ?? current.repository,
          files: applied.files,
        });
      return applied;
    });
  }

  /** Branches and conversations stay. */
  remove(worktree: Worktree, { discard = false } = {}): Promise<Removal> {
    return this.claims.hold(worktree.name, async () => {
      const { state } = this.current(worktree);
      await this.refuseDuringTurn(worktree);
      const files = discard ? [] : await this.unapplied(worktree);
      if (files.length > 0) return { status: 'unapplied', files };
      // From here on no turn starts, so the second look is final.
      this.store.update(worktree.name, { state: 'gone' });
      try {
        await this.refuseDuringTurn(worktree);
        await this.delete(worktree);
      } catch (error) {
        this.update(worktree, { state });
        throw error;
      }
      this.changed.fire('here');
      return { status: 'removed' };
    });
  }

  /** Notes the setups that died with their window. */
  async recover(): Promise<void> {
    for (const worktree of this.store.all().filter(({ state }) => state === 'preparing')) {
      if (!(await this.claims.isHeld(worktree.name)) && this.current(worktree).state === 'preparing')
        this.update(worktree, { state: 'unfinished', problem: 'The window closed during the setup.' });
    }
  }

  /** Another process has changed one. */
  invalidate(): void {
    this.changed.fire('elsewhere');
  }

  /** Cancels setups, and waits for all that is under way. */
  dispose(): Promise<void> {
    return this.claims.dispose();
  }

  private async delete(worktree: Worktree): Promise<void> {
    const { path, repository } = worktree;
    try {
      await this.git.text(repository, ['worktree', 'remove', '--force', path]);
    } catch (error) {
      // Git's refusal stands, such as that of a locked worktree, unless Git has lost track of the folder.
      if ((await findRepository(this.git, path))?.linked) throw error;
      await rm(path, { recursive: true, force: true });
    }
    await this.git.textOrNothing(repository, ['update-ref', '-d', appliedRefOf(worktree)]);
    await rm(setupLogOf(worktree), { force: true });
    await this.unreviewed.keep((await this.unreviewed.list([path])).map((file) => file.path));
  }

  private async atRest(worktree: Worktree): Promise<Worktree> {
    const current = this.current(worktree);
    if (current.state === 'gone') throw new Error(`The worktree ${current.name} no longer exists.`);
    await this.refuseDuringTurn(current);
    return current;
  }

  private async refuseDuringTurn({ path }: Worktree): Promise<void> {
    if (await this.isTurnRunning(path))
      throw new Error('A turn is running in the worktree. Wait for it, or stop it.');
  }

  private current({ path }: Worktree): Worktree {
    const worktree = this.containing(path);
    if (!worktree) throw new Error(`${path} is not a worktree of Wheelhouse.`);
    return worktree;
  }

  private update(worktree: Worktree, changes: Partial<Worktree>): Worktree {
    this.store.update(worktree.name, changes);
    this.changed.fire('here');
    return this.current(worktree);
  }
}

/** Fit for a folder and for a Git ref. */
function nameFor(repository: string): string {
  const words = basename(repository).match(/[\p{L}\p{N}_]+/gu) ?? [];
  const stem = [...words.join('-')].slice(0, MAX_NAME_CHARS).join('');
  return `${stem || 'worktree'}-${randomBytes(3).toString('hex')}`;
}
