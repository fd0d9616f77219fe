import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../../shared/errors';
import { Emitter } from '../platform/events';
import type { Git } from '../platform/git/git';
import { requireRepository } from '../platform/git/repository';
import type { Review } from '../review';
import type { ApplyConflicts } from './apply/apply-conflicts';
import type { ApplyLog, ApplyRefused, ApplyWritten } from './apply/apply-log';
import type { ApplyOptions, ApplyPreview, ApplyResult, WorktreeApplier } from './apply/worktree-applier';
import type { CheckOutputs } from './changes/check-outputs';
import { pinStates } from './changes/pinned-objects';
import { readChanges } from './changes/worktree-changes';
import { EMPTY_REMOVAL_PREVIEW, previewRemoval, type RemovalPreview } from './removal/removal-preview';
import type { WorktreeRemover } from './removal/worktree-remover';
import { copyWorkingFiles } from './setup/check-out-files';
import { createWorktree } from './setup/create-worktree';
import type { WorktreeSetup, WorktreeSetupOptions } from './setup/worktree-setup';
import { isExpired } from './worktree-backups';
import type { WorktreeLocks } from './worktree-locks';
import { setupLogPath, type ApplyRecord, type Worktree, type WorktreeStore } from './worktree-store';

export interface RestoredWorktree {
  readonly worktree: Worktree;
  /** The worktree's former branch, if HEAD is now detached because that branch has moved, is gone or is in use. */
  readonly leftBranch?: string;
}

/** Creates, sets up, applies, removes and restores the worktrees under the data folder. Has no UI. */
export class Worktrees {
  private readonly changed = new Emitter<'here' | 'elsewhere'>();

  private readonly applied = new Emitter<{ from: string; into: string; files: readonly string[] }>();

  /** This process has copied these files from one checkout to another. */
  readonly onApplied = this.applied.event;
  /** A worktree was created or removed, or its state changed. */
  readonly onChange = this.changed.event;

  constructor(
    private readonly git: Git,
    private readonly store: WorktreeStore,
    private readonly locks: WorktreeLocks,
    private readonly setup: WorktreeSetup,
    private readonly applier: WorktreeApplier,
    private readonly applyLog: ApplyLog,
    private readonly remover: WorktreeRemover,
    readonly conflicts: ApplyConflicts,
    readonly outputs: CheckOutputs,
    private readonly review: Pick<Review, 'unreviewed' | 'contents'>,
    private readonly isTurnRunning: (root: string) => Promise<boolean>,
  ) {}

  /** The worktrees that exist, newest first. */
  list(): Worktree[] {
    return this.store.all().filter(({ state }) => state !== 'gone');
  }

  /** The worktrees that can be restored, most recently removed first. */
  listRemoved(): Worktree[] {
    const removed = this.store.all().filter((worktree) => this.isRestorable(worktree));
    return removed.sort((a, b) => (b.removal?.at ?? 0) - (a.removal?.at ?? 0));
  }

  isRestorable(worktree: Worktree): boolean {
    return this.remover.backups.isRestorable(worktree);
  }

  listApplies(): ApplyRecord[] {
    return this.applyLog.list();
  }

  /** Also finds a worktree that is gone. */
  containing(folder: string): Worktree | undefined {
    return this.store.containing(folder);
  }

  /** The root of the checkout whose worktree configuration applies to a folder. */
  async repositoryRoot(folder: string): Promise<string> {
    return this.containing(folder)?.repository ?? (await requireRepository(this.git, folder)).root;
  }

  setupLogPath(worktree: Worktree): string {
    return setupLogPath(worktree);
  }

  /** Makes an empty worktree. Call `prepare` next. */
  async create(folder: string): Promise<Worktree> {
    const worktree = await createWorktree(this.git, this.store, folder);
    this.changed.fire('here');
    return worktree;
  }

  /** Copies a checkout's current files, committed or not, as the worktree's baseline. Call it before any turn. */
  async copyFilesFrom(worktree: Worktree, root: string): Promise<void> {
    const tree = await copyWorkingFiles(this.git, root, worktree.path);
    const head = await this.git.text(worktree.path, ['rev-parse', 'HEAD']);
    const applied = [{ path: '', tree, start: head, head }];
    await pinStates(this.git, worktree, applied);
    await mkdir(worktree.folder, { recursive: true });
    this.update(worktree, { filled: true, applied });
  }

  /** Resolves with the worktree as `ready`, or as `unfinished` with its problem. It is kept either way. */
  prepare(worktree: Worktree, options: WorktreeSetupOptions = {}): Promise<Worktree> {
    return this.locks.runExclusive(worktree.name, async (cancelled) => {
      const current = await this.requireIdle(worktree);
      const signal = options.signal ? AbortSignal.any([cancelled, options.signal]) : cancelled;
      this.update(worktree, { state: 'preparing', problem: undefined });
      try {
        await this.setup.run(current, options, signal);
        return this.update(worktree, { state: 'ready' });
      } catch (error) {
        const problem = signal.aborted ? 'The setup was cancelled.' : messageOf(error);
        return this.update(worktree, { state: 'unfinished', problem });
      }
    });
  }

  cancelSetup({ name }: Worktree): void {
    if (!this.locks.cancel(name)) throw new Error('The setup is not running in this window.');
  }

  /** Marks an unfinished worktree as ready, so that turns can start there. */
  skipSetup(worktree: Worktree): Promise<Worktree> {
    return this.locks.runExclusive(worktree.name, async () => {
      if (!(await this.requireIdle(worktree)).filled)
        throw new Error('The worktree has no files yet. Run its setup.');
      return this.update(worktree, { state: 'ready', problem: undefined });
    });
  }

  /** The paths changed since the last apply, even if that was discarded afterwards. Ignored files do not count. */
  async unapplied(worktree: Worktree, into = worktree.repository): Promise<string[]> {
    const current = this.current(worktree);
    if (current.state === 'gone' || !current.filled) return [];
    const { changes, nested } = await readChanges(this.git, current, {
      into,
      applied: this.store.appliedStates(current),
      outputs: await this.outputs.list(current),
    });
    return [...changes.keys(), ...nested];
  }

  async previewApply(worktree: Worktree, options: ApplyOptions = {}): Promise<ApplyPreview> {
    return this.applier.preview(await this.requireFiles(worktree), options);
  }

  /** Applies the changes since the last apply, using the resolutions saved in `conflicts`. */
  apply(worktree: Worktree, options: ApplyOptions = {}): Promise<ApplyResult> {
    return this.locks.runExclusive(worktree.name, async () => {
      const applied = await this.applier.apply(await this.requireFiles(worktree), options);
      if (applied.status === 'done') this.notifyApplied(worktree.name, applied);
      return applied;
    });
  }

  /** Works after the worktree is removed too. `overwrite` replaces conflicting edits, which a redo restores. */
  undoApply(id: string, { overwrite = false } = {}): Promise<ApplyWritten | ApplyRefused> {
    return this.reverseApply(id, 'undo', overwrite);
  }

  redoApply(id: string, { overwrite = false } = {}): Promise<ApplyWritten | ApplyRefused> {
    return this.reverseApply(id, 'redo', overwrite);
  }

  async previewRemoval(worktree: Worktree): Promise<RemovalPreview> {
    const current = this.current(worktree);
    if (current.state === 'gone' || !current.filled) return EMPTY_REMOVAL_PREVIEW;
    return previewRemoval(this.git, current, await this.outputs.list(current), this.review.contents.maxBytes);
  }

  /** Branches and conversations stay. Does nothing if the worktree is already gone. */
  remove(worktree: Worktree, { restorable = true } = {}): Promise<void> {
    return this.locks.runExclusive(worktree.name, async () => {
      const current = this.current(worktree);
      if (current.state === 'gone') return;
      await this.assertNoTurn(current);
      const removal = await this.remover.prepare(current, restorable);
      // No turn starts once the state is `gone`, so the second check for a running turn is final.
      this.store.update(current.name, { state: 'gone', removal });
      try {
        await this.assertNoTurn(current);
        await this.remover.moveToBackup(current);
      } catch (error) {
        this.update(current, { state: current.state, removal: undefined });
        throw error;
      }
      await this.review.unreviewed.refresh(current.path);
      if (!restorable) await this.remover.purge(current);
      this.changed.fire('here');
    });
  }

  restore(worktree: Worktree): Promise<RestoredWorktree> {
    return this.locks.runExclusive(worktree.name, async () => {
      const current = this.current(worktree);
      if (current.state !== 'gone') return { worktree: current };
      const leftBranch = await this.remover.restore(current);
      await this.review.unreviewed.refresh(current.path);
      return { worktree: this.markPresent(current), leftBranch };
    });
  }

  /** Repairs the state of worktrees whose window died during a setup, removal or restore. */
  async recover(): Promise<void> {
    const isInterrupted = ({ state, removal, path }: Worktree): boolean =>
      state === 'preparing' || (!!removal && existsSync(path));
    for (const worktree of this.store.all().filter(isInterrupted)) {
      if (await this.locks.isLocked(worktree.name)) continue;
      const current = this.current(worktree);
      if (current.state === 'preparing')
        this.update(current, { state: 'unfinished', problem: 'The window closed during the setup.' });
      else if (isInterrupted(current) && !existsSync(this.remover.backups.files(current.name)))
        this.markPresent(current);
    }
  }

  async deleteExpired(now = Date.now()): Promise<void> {
    await this.applyLog.deleteExpired(now);
    const isDue = ({ removal }: Worktree): boolean => !!removal && isExpired(removal.at, now);
    for (const worktree of this.store.all().filter(isDue)) {
      if (await this.locks.isLocked(worktree.name)) continue;
      await this.locks.runExclusive(worktree.name, async () => {
        if (isDue(this.current(worktree))) await this.remover.purge(worktree);
      });
      this.changed.fire('here');
    }
  }

  /** Call it when another process has changed a worktree. */
  invalidate(): void {
    this.changed.fire('elsewhere');
  }

  /** Cancels setups, and waits for all that is under way. */
  dispose(): Promise<void> {
    return this.locks.dispose();
  }

  private async reverseApply(
    id: string,
    direction: 'undo' | 'redo',
    overwrite: boolean,
  ): Promise<ApplyWritten | ApplyRefused> {
    return this.locks.runExclusive(this.applyLog.require(id).worktree, async () => {
      const record = this.applyLog.require(id);
      if (record.undone !== (direction === 'redo'))
        throw new Error(record.undone ? 'That apply is undone already.' : 'That apply is not undone.');
      const result = await this.applyLog.reverse(record, overwrite);
      if (result.status === 'done' && direction === 'redo') this.notifyApplied(record.worktree, result);
      return result;
    });
  }

  private notifyApplied(name: string, { into, files }: ApplyWritten): void {
    this.applied.fire({ from: join(this.store.root, name), into, files });
  }

  private markPresent(worktree: Worktree): Worktree {
    return this.update(worktree, { state: worktree.removal?.state ?? 'ready', removal: undefined });
  }

  private async requireFiles(worktree: Worktree): Promise<Worktree> {
    const current = await this.requireIdle(worktree);
    // Without a checkout, every file would count as deleted.
    if (!current.filled) throw new Error('The worktree has no files yet.');
    return current;
  }

  private async requireIdle(worktree: Worktree): Promise<Worktree> {
    const current = this.current(worktree);
    if (current.state === 'gone') throw new Error(`The worktree ${current.name} no longer exists.`);
    await this.assertNoTurn(current);
    return current;
  }

  private async assertNoTurn({ path }: Worktree): Promise<void> {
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
