import { join } from 'node:path';
import type { ChangedFile } from '../../../shared/review';
import { Emitter } from '../../platform/events';
import { lstatIfExists } from '../../platform/files/if-exists';
import { pathWithin } from '../../platform/files/paths';
import { SerialQueue } from '../../platform/serial-queue';
import type { SnapshotChange } from '../../snapshots';
import { affectsFile, toFileDiffs, type FileDiff } from '../changes/file-diffs';
import { hunkTouches } from '../diff/lines';
import type { FsContent } from '../files/content';
import type { GitHistory } from '../files/git-history';
import type { UnsavedBuffers } from '../files/unsaved-buffers';
import type { TurnChange, TurnRecord } from '../store/turn-store';
import type { UnreviewedRecord } from '../store/unreviewed-store';
import type { AppliedEditFilter } from './applied-edit-filter';
import type { EditKeeper } from './edit-keeper';
import type { ExternalChanges } from './external-changes';
import { groupByRepository } from './group-by-repository';
import type { PendingFileDiff } from './pending-file-diff';
import type { RenameFollower } from './rename-follower';
import type { FileChange, ReviewEntry, ReviewRecords } from './review-records';
import type { WriteFollower } from './write-follower';

/** Lines of the file as it is now, counted from 0, with the end excluded. */
export interface LineRange {
  readonly start: number;
  readonly end: number;
}

export interface UnreviewedFile {
  /** Absolute, as is `from`, the old path of a renamed file. */
  readonly path: string;
  readonly from?: string;
  readonly folder: string;
  readonly conversationId: string;
  readonly change: ChangedFile['change'];
  readonly doubt?: string;
}

/** Codex's edits that nobody has kept or undone. Paths are absolute, except those of changes. */
export class UnreviewedEdits {
  private readonly changed = new Emitter<'here' | 'elsewhere'>();
  private readonly queue = new SerialQueue();

  readonly onChange = this.changed.event;

  constructor(
    private readonly records: ReviewRecords,
    private readonly external: ExternalChanges,
    private readonly keeper: EditKeeper,
    private readonly writes: WriteFollower,
    private readonly applied: AppliedEditFilter,
    private readonly renames: RenameFollower,
    private readonly git: GitHistory,
    private readonly buffers: UnsavedBuffers,
  ) {}

  /** Call it when another window has changed the records. */
  invalidate(): void {
    this.changed.fire('elsewhere');
  }

  /** Rechecks a folder that was removed or restored as a whole. */
  refresh(folder: string): Promise<void> {
    return this.change(() => this.external.updateAbsence([folder]));
  }

  list(folders: readonly string[]): Promise<UnreviewedFile[]> {
    return this.queue.run(async () => {
      await this.external.keepCommitted(folders);
      await this.external.updateAbsence(folders);
      const present = this.records.within(folders).filter(({ absentSince }) => !absentSince);
      return [...Map.groupBy(present, ({ folder }) => folder)]
        .flatMap(([folder, records]) => {
          const isApplied = this.applied.forFolder(folder);
          return toFileDiffs(records).filter((file) => !isApplied(file));
        })
        .map(toFile);
    });
  }

  /** The files whose unreviewed edits are currently absent, as during a stash. Call `list` first. */
  absent(folders: readonly string[]): Pick<UnreviewedFile, 'path' | 'folder'>[] {
    const absent = this.records
      .within(folders)
      .filter(({ absentSince, folder }) => absentSince && lstatIfExists(folder));
    return absent.map(({ folder, path }) => ({ folder, path: join(folder, path) }));
  }

  /** The reflog files of these files' repositories. When one changes, the result of `list` may differ. */
  async reflogPaths(files: readonly UnreviewedFile[]): Promise<string[]> {
    const within = files.map(({ folder, path }) => ({ folder, path: pathWithin(folder, path) ?? '' }));
    const marks = await Promise.all([...groupByRepository(within).keys()].map((root) => this.git.mark(root)));
    return marks.flatMap((mark) => mark?.log ?? []);
  }

  /** The entries for these files, after the user's latest commits have been taken into account. */
  async files(paths: readonly string[]): Promise<ReviewEntry[]> {
    const folders = new Set(paths.flatMap((path) => this.records.store.get(path)?.folder ?? []));
    await this.list([...folders]);
    return this.records.at(paths).filter(({ record }) => !record.absentSince);
  }

  /** An editor's unsaved text counts as the file, unless `saved` is asked for. */
  async pendingDiff(path: string, version?: 'saved'): Promise<PendingFileDiff | undefined> {
    const [entry] = this.records.at([path]);
    if (!entry) return undefined;
    return this.records.pendingDiff(entry, version === 'saved' ? undefined : await this.buffers.read(path));
  }

  /** The current file, unsaved text included, without one change by Codex, whether reviewed or not. */
  async contentWithout(path: string, change: FileChange): Promise<FsContent> {
    return (await this.records.changeDiff(path, change, await this.buffers.read(path))).original;
  }

  /** The records of folders that Codex created or removed. They are undone along with their files. */
  folderRecords(folder: string): UnreviewedRecord[] {
    return this.records.within([folder]).filter((record) => record.folder === folder && !affectsFile(record));
  }

  keep(paths: readonly string[]): Promise<void> {
    return this.change(() => this.keeper.files(this.records.at(paths)));
  }

  /** Keeps the hunks that touch `range`. A file that has no hunks is kept whole. */
  keepHunks(path: string, range: LineRange): Promise<void> {
    return this.change(async () => {
      for (const entry of this.records.at([path])) {
        const unsaved = await this.buffers.read(path);
        const seen = await this.records.pendingDiff(entry, unsaved);
        const kept = seen.keepHunks((hunk) => hunkTouches(hunk, range.start, range.end));
        // Apply the decision to the saved file: unsaved edits may be discarded, so they must not end a review.
        const remaining = unsaved ? (await this.records.pendingDiff(entry)).keepAsIn(seen, kept) : kept;
        await this.records.save(await this.records.updatesFor(entry, remaining, 'kept'));
      }
    });
  }

  /** Keeps what a turn did to these files, and leaves what other turns did to them unreviewed. */
  keepTurn(turn: TurnRecord, files: readonly FileDiff[]): Promise<void> {
    return this.change(() => this.keeper.keepTurn(turn, files));
  }

  keepCommitted(folder: string): Promise<void> {
    return this.queue.run(() => this.external.keepCommitted([folder]));
  }

  skipCommits(folder: string): Promise<void> {
    return this.queue.run(() => this.external.skipCommits(folder));
  }

  dropStashSteps(folder: string, steps: readonly TurnChange[]): Promise<TurnChange[]> {
    return this.writes.dropStashSteps(folder, steps);
  }

  /** Adds what Codex wrote. `alongside` runs in the same transaction. */
  add(
    folder: string,
    steps: readonly TurnChange[],
    conversationId: string,
    alongside?: () => void,
  ): Promise<void> {
    return this.change(() => this.writes.add(folder, steps, conversationId, alongside));
  }

  /** Updates the records after an undo. Returns the earlier unreviewed edits, where they differ from the undo. */
  followUndo(
    folder: string,
    changes: readonly SnapshotChange[],
    conversationId: string,
  ): Promise<TurnChange[]> {
    return this.change(() => this.writes.followUndo(folder, changes, conversationId));
  }

  followRename(from: string, to: string): Promise<void> {
    return this.change(() => this.renames.follow({ from, to }));
  }

  /** Updates the records after a redo or an apply. `earlier` narrows which edits of a file await review. */
  followRedo(
    folder: string,
    changes: readonly TurnChange[],
    earlier: readonly TurnChange[],
    conversationId: string,
  ): Promise<void> {
    return this.change(() => this.writes.followRedo(folder, changes, earlier, conversationId));
  }

  private async change<T>(work: () => Promise<T>): Promise<T> {
    const result = await this.queue.run(work);
    this.changed.fire('here');
    return result;
  }
}

function toFile(file: UnreviewedRecord & FileDiff): UnreviewedFile {
  const { folder, path, from, conversationId, change, doubt } = file;
  const oldPath = from && join(folder, from);
  return { path: join(folder, path), from: oldPath, folder, conversationId, change, doubt };
}
