import { realpath } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import type { FileReview } from '../../../shared/review';
import { Emitter } from '../../platform/events';
import { isInside, joinRelative } from '../../platform/files/paths';
import { yieldIfDue } from '../../platform/files/yield-if-due';
import { findRenameSource } from '../changes/compose-changes';
import { diffPaths, type FileDiff } from '../changes/file-diffs';
import type { ContentStore } from '../files/content';
import { FolderView } from '../files/folder-view';
import type { TurnChange } from '../store/turn-store';
import { recordPath, type UnreviewedRecord, type UnreviewedStore } from '../store/unreviewed-store';
import { PendingFileDiff } from './pending-file-diff';
import { nextReviewState, type ReviewedFile } from './review-state';

export type FileChange = Pick<TurnChange, 'before' | 'after'>;

/** An unreviewed file. A rename is two records, seen as one. */
export interface ReviewEntry {
  /** The combined view. For a rename it has `from`, and the old path's content as `before`. */
  readonly file: UnreviewedRecord;
  readonly record: UnreviewedRecord;
  readonly source?: UnreviewedRecord;
}

/** A record as it was read, and its replacement. Without `next`, the record is deleted. */
export interface RecordUpdate extends Omit<ReviewedFile, 'left'> {
  readonly read: UnreviewedRecord;
  readonly next?: UnreviewedRecord;
}

/** Reads and writes the records of unreviewed edits, and keeps the cards of their turns in step. */
export class ReviewRecords {
  private readonly reviewed = new Emitter<ReadonlySet<string>>();

  readonly onReviewed = this.reviewed.event;

  constructor(
    readonly store: UnreviewedStore,
    private readonly contents: ContentStore,
  ) {}

  within(folders: readonly string[]): UnreviewedRecord[] {
    const isWanted = (record: UnreviewedRecord): boolean =>
      folders.some((root) => root === record.folder || isInside(root, recordPath(record)));
    return this.store.all().filter(isWanted);
  }

  at(paths: readonly string[]): ReviewEntry[] {
    return paths.flatMap((path) => this.store.get(path) ?? []).map((record) => this.toEntry(record));
  }

  /** With `unsaved`, that text counts as the file. */
  async pendingDiff({ file }: Pick<ReviewEntry, 'file'>, unsaved?: Buffer): Promise<PendingFileDiff> {
    const onDisk = await (await this.folderView(file.folder)).read(file.path);
    const current = unsaved && onDisk?.kind === 'file' ? { ...onDisk, bytes: unsaved } : onDisk;
    return PendingFileDiff.create(file, current, this.contents);
  }

  /** The diff of one change against the file, whether or not that change awaits review. */
  changeDiff(path: string, change: FileChange, unsaved?: Buffer): Promise<PendingFileDiff> {
    const file = { ...change, folder: dirname(path), path: basename(path), conversationId: '', at: 0 };
    return this.pendingDiff({ file }, unsaved);
  }

  toEntry(record: UnreviewedRecord): ReviewEntry {
    const source = findRenameSource(record, (path) => this.store.get(recordPath({ ...record, path })));
    if (!source || source.absentSince || record.absentSince)
      return { file: { ...record, from: undefined }, record };
    const file = { ...record, before: source.before, doubt: record.doubt ?? source.doubt };
    return { file: source.expired ? { ...file, expired: true } : file, record, source };
  }

  /** The updates that make the records match what is left to review in `diff`. */
  async updatesFor(
    { record, source }: ReviewEntry,
    diff: PendingFileDiff,
    verdict: RecordUpdate['verdict'],
  ): Promise<RecordUpdate[]> {
    const left = await diff.toChange(this.contents);
    const current = { content: diff.current };
    const absentSince = diff.isAbsent ? (record.absentSince ?? Date.now()) : undefined;
    const base = (read: UnreviewedRecord, change: TurnChange): UnreviewedRecord => ({
      ...read,
      ...change,
      absentSince,
    });
    if (!source) return [{ read: record, next: left && base(record, left), verdict, current }];
    if (left?.from) {
      return [
        { read: source, next: { ...source, before: left.before }, verdict },
        { read: record, next: base(record, { ...left, before: undefined }), verdict },
      ];
    }
    return [source, record].map((read) => ({
      read,
      next: left?.path === read.path ? base(read, left) : undefined,
      verdict,
      current: read === record ? current : undefined,
    }));
  }

  /** Skips any record that another window has changed since it was read. */
  async save(given: readonly RecordUpdate[]): Promise<void> {
    if (given.length === 0) return;
    const updates = await this.loadMixedContent(given);
    const states = new Map<RecordUpdate, [turnId: string, state: FileReview][]>();
    for (const update of updates.filter((each) => !wholeFileVerdict(each))) {
      states.set(update, await this.statesAfter(recordPath(update.read), { ...update, left: update.next }));
      await yieldIfDue();
    }
    const turnIds = new Set<string>();
    this.store.atomically(() => {
      for (const update of updates.filter(({ read, next }) => this.store.replace(read, next))) {
        const [path, verdict] = [recordPath(update.read), wholeFileVerdict(update)];
        for (const turnId of verdict ? this.store.closeReviews(path, verdict) : []) turnIds.add(turnId);
        for (const [turnId, state] of states.get(update) ?? []) {
          this.store.setReview(path, turnId, state);
          turnIds.add(turnId);
        }
      }
    });
    this.notify(turnIds);
  }

  /** Loads the content where a record is not exactly one turn's change, so that each turn gets its own state. */
  private async loadMixedContent(updates: readonly RecordUpdate[]): Promise<RecordUpdate[]> {
    const mixed = updates.some(wholeFileVerdict) ? this.store.mixedPaths() : new Set();
    const result: RecordUpdate[] = [];
    for (const update of updates) {
      const { read, verdict } = update;
      const isMixed = wholeFileVerdict(update) && !read.expired && mixed.has(recordPath(read));
      const entry = verdict === 'kept' ? read.after : read.before;
      result.push(isMixed ? { ...update, current: { content: await this.contents.load(entry) } } : update);
    }
    return result;
  }

  /** The new review state of the file for each turn, only where it differs from the stored one. */
  async statesAfter(path: string, reviewed: ReviewedFile): Promise<[turnId: string, state: FileReview][]> {
    const states: [string, FileReview][] = [];
    for (const row of this.store.fileReviews(path)) {
      const state = await nextReviewState(row, reviewed, this.contents);
      if (state !== row.state) states.push([row.turnId, state]);
    }
    return states;
  }

  /** Sets the state of these files on a turn's card. With `ifState`, only where they have that state now. */
  setFileStates(
    turnId: string,
    folder: string,
    files: readonly FileDiff[],
    state: FileReview,
    ifState?: FileReview,
  ): void {
    const { store } = this;
    const states = store.reviewStates(turnId, folder);
    const paths = files.flatMap(diffPaths).filter((path) => !ifState || states.get(path) === ifState);
    store.atomically(() =>
      paths.forEach((path) => store.setReview(joinRelative(folder, path), turnId, state)),
    );
    this.notify(new Set([turnId]));
  }

  notify(turnIds: ReadonlySet<string>): void {
    if (turnIds.size > 0) this.reviewed.fire(turnIds);
  }

  async folderView(folder: string): Promise<FolderView> {
    return new FolderView(await realpath(folder).catch(() => folder), this.contents.maxBytes);
  }
}

/** The verdict, if the file was kept or undone as a whole. It then applies to every turn's part of the file. */
function wholeFileVerdict({ verdict, next, current }: RecordUpdate): FileReview | undefined {
  return !next && !current && (verdict === 'kept' || verdict === 'undone') ? verdict : undefined;
}
