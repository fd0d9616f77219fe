import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../../shared/errors';
import { Emitter, type Disposable, type Event } from '../platform/events';
import type { Git } from '../platform/git/git';
import { requireRepository } from '../platform/git/repository';
import type { ApplyConflicts } from './apply/apply-conflicts';
import type { ApplyLog, ApplyRefused, ApplyWritten } from './apply/apply-log';
import type { ApplyOptions, ApplyPreview, ApplyResult, WorktreeApplier } from './apply/worktree-applier';
import type { CheckOutputs } from './changes/check-outputs';
import { pinStates } from './changes/pinned-objects';
import type { RemovalPreview } from './removal/removal-preview';
import type { WorktreeContents } from './removal/worktree-contents';
import type { WorktreeExpiry } from './removal/worktree-expiry';
import type { RestoredWorktree, WorktreeRemovals } from './removal/worktree-removals';
import { copyWorkingFiles } from './setup/check-out-files';
import { createWorktree, type NewWorktree } from './setup/create-worktree';
import { readWorktreeConfig } from './setup/worktree-config';
import type { WorktreeSetup, WorktreeSetupOptions } from './setup/worktree-setup';
import type { WorktreeActivity } from './worktree-activity';
import type { WorktreeLocks } from './worktree-locks';
import type { WorktreeStates } from './worktree-states';
import {
  setupLogPath,
  type ApplyRecord,
  type DoneReason,
  type ReplacedKind,
  type Worktree,
  type WorktreeStore,
} from './worktree-store';

const SWEEP_INTERVAL_MS = 3_600_000;

/** Creates, sets up, applies, removes and restores the worktrees under the data folder. Has no UI. */
export class Worktrees {
  private readonly applied = new Emitter<{ from: string; into: string; files: readonly string[] }>();
  private readonly store: WorktreeStore;

  /** This process has copied these files from one checkout to another. */
  readonly onApplied = this.applied.event;
  /** A worktree was created or removed, or its state changed. */
  readonly onChange: Event<'here' | 'elsewhere'>;

  constructor(
    private readonly git: Git,
    private readonly states: WorktreeStates,
    private readonly locks: WorktreeLocks,
    private readonly activity: WorktreeActivity,
    private readonly setup: WorktreeSetup,
    private readonly applier: WorktreeApplier,
    private readonly applyLog: ApplyLog,
    private readonly contents: WorktreeContents,
    private readonly removals: WorktreeRemovals,
    private readonly expiry: WorktreeExpiry,
    readonly conflicts: ApplyConflicts,
    readonly outputs: CheckOutputs,
  ) {
    this.store = states.store;
    this.onChange = states.changed.event;
  }

  /** The worktrees that exist, newest first. */
  list(): Worktree[] {
    return this.store.onDisk().filter(({ state }) => state !== 'gone');
  }

  /** The worktrees that have a backup, most recently removed first. */
  listRemoved(): Worktree[] {
    const removed = this.store.onDisk().filter((worktree) => this.removals.hasBackup(worktree));
    return removed.sort((a, b) => (b.removal?.at ?? 0) - (a.removal?.at ?? 0));
  }

  isRestorable(worktree: Worktree): boolean {
    return this.removals.isRestorable(worktree);
  }

  listApplies(): ApplyRecord[] {
    return this.applyLog.list();
  }

  /** Also finds a worktree that is gone. */
  containing(folder: string): Worktree | undefined {
    return this.store.containing(folder);
  }

  /** Also finds a worktree that is gone. */
  named(name: string): Worktree | undefined {
    return this.containing(join(this.store.root, name));
  }

  /** The root of the checkout whose worktree configuration applies to a folder. */
  async repositoryRoot(folder: string): Promise<string> {
    return this.containing(folder)?.repository ?? (await requireRepository(this.git, folder)).root;
  }

  setupLogPath(worktree: Worktree): string {
    return setupLogPath(worktree);
  }

  /** Makes an empty worktree. Call `prepare` next. */
  async create(folder: string, options: NewWorktree = {}): Promise<Worktree> {
    const worktree = await createWorktree(this.git, this.store, folder, options);
    this.states.changed.fire('here');
    this.expiry.sweepSoon();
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

  /** Asks now about a setup command that is new or has changed, for worktrees that are made where nobody can answer. */
  async confirmSetup(folder: string, approve?: WorktreeSetupOptions['approve']): Promise<'run' | 'skip'> {
    return this.setup.confirm(await this.repositoryRoot(folder), approve);
  }

  async hasSetupCommand({ repository }: Worktree): Promise<boolean> {
    return !!(await readWorktreeConfig(repository).catch(() => undefined))?.setup;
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
    return this.contents.unapplied(this.current(worktree), into);
  }

  async previewApply(worktree: Worktree, options: ApplyOptions = {}): Promise<ApplyPreview> {
    return this.applier.preview(await this.requireFiles(worktree), options);
  }

  /** Applies the changes since the last apply, using the resolutions saved in `conflicts`. */
  apply(worktree: Worktree, options: ApplyOptions = {}): Promise<ApplyResult> {
    return this.locks.runExclusive(worktree.name, async () => {
      const applied = await this.applier.apply(await this.requireFiles(worktree), options);
      if (applied.status !== 'done') return applied;
      this.notifyApplied(worktree.name, applied);
      const isWhole = options.into === undefined && !options.except?.length && applied.skipped.length === 0;
      if (isWhole) await this.markDone(worktree, 'applied');
      else this.states.changed.fire('here');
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
    return this.contents.previewRemoval(this.current(worktree));
  }

  /** Whether a turn or a run is active in it, in any process. */
  isBusy(worktree: Worktree): Promise<boolean> {
    return this.activity.isBusy(worktree);
  }

  /** Throws if it is busy. */
  assertIdle(worktree: Worktree): Promise<void> {
    return this.activity.assertIdle(worktree);
  }

  /** Branches and conversations stay. Does nothing if the worktree is already gone. */
  async remove(worktree: Worktree, { restorable = true } = {}): Promise<void> {
    await this.removals.remove(worktree, () => Promise.resolve({ keep: restorable ? 'backup' : 'nothing' }));
  }

  /** For work that a newer run of its schedule has replaced. Only the newest backups of each kind are kept. */
  async removeReplaced(worktree: Worktree, automatic: ReplacedKind): Promise<void> {
    await this.removals.remove(worktree, () => Promise.resolve({ keep: 'backup', automatic }));
    this.expiry.sweepSoon();
  }

  /** Resolves with whether it is gone, and never fails. One in which a turn or a run is active stays. */
  removeIfUnchanged(worktree: Worktree): Promise<boolean> {
    return this.expiry.removeIfUnchanged(worktree);
  }

  /** From now on it goes by itself, unless its files change again. Never fails. */
  markDone(worktree: Worktree, reason: DoneReason): Promise<void> {
    return this.expiry.markDone(worktree, reason);
  }

  /** Cancels `markDone`. */
  markInUse(worktree: Worktree): void {
    if (this.current(worktree).done) this.update(worktree, { done: undefined, keptAt: Date.now() });
  }

  async restore(worktree: Worktree): Promise<RestoredWorktree> {
    const { wasUnchanged } = this.current(worktree);
    const restored = await this.removals.restore(worktree);
    return wasUnchanged ? { worktree: await this.prepare(worktree) } : restored;
  }

  /** Repairs the state of worktrees whose process died, and then sweeps. */
  async recover(): Promise<void> {
    await this.removals.recover();
    this.expiry.sweepSoon();
  }

  /** Removes the worktrees and backups whose time is over. It also happens unasked, after any work on worktrees. */
  sweep(now = Date.now()): Promise<void> {
    return this.expiry.sweep(now);
  }

  /** For a service, in which nothing may happen for weeks. A window runs no timer. */
  sweepRegularly(): Disposable {
    const timer = setInterval(() => this.expiry.sweepSoon(), SWEEP_INTERVAL_MS).unref();
    return { dispose: () => clearInterval(timer) };
  }

  /** Call it when another process has changed a worktree. */
  invalidate(): void {
    this.states.changed.fire('elsewhere');
  }

  /** Cancels setups, and waits for all that is under way. */
  async dispose(): Promise<void> {
    await Promise.all([this.expiry.dispose(), this.locks.dispose()]);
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
      if (result.status !== 'done') return result;
      if (direction === 'redo') this.notifyApplied(record.worktree, result);
      this.states.changed.fire('here');
      const worktree = this.named(record.worktree);
      if (!worktree) return result;
      if (direction === 'undo') this.markInUse(worktree);
      else if ((await this.unapplied(worktree)).length === 0) await this.markDone(worktree, 'applied');
      return result;
    });
  }

  private notifyApplied(name: string, { into, files }: ApplyWritten): void {
    this.applied.fire({ from: join(this.store.root, name), into, files });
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
    await this.activity.assertNoTurn(current);
    return current;
  }

  private current(worktree: Worktree): Worktree {
    return this.states.current(worktree);
  }

  private update(worktree: Worktree, changes: Partial<Worktree>): Worktree {
    return this.states.update(worktree, changes);
  }
}
