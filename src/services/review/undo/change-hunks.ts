import { hunkTouches, type Hunk } from '../diff/lines';
import { blobId, type FileContent } from '../files/content';
import type { UnsavedBuffers } from '../files/unsaved-buffers';
import type { PendingFileDiff } from '../unreviewed/pending-file-diff';
import type { FileChange, ReviewEntry, ReviewRecords } from '../unreviewed/review-records';
import type { LineRange, UnreviewedEdits } from '../unreviewed/unreviewed-edits';
import type { EditDiscarder } from './edit-discarder';
import type { Consent, UndoResult } from './undo-result';

/** The diff of one change against the current file, unsaved text included. */
export interface ChangeView {
  readonly diff: PendingFileDiff;
  /** The hunks that await review. */
  readonly hunks: readonly Hunk[];
  /** A part of a new file cannot be kept while the rest of it is unreviewed. */
  readonly canKeep: boolean;
}

/** Keeps and undoes the hunks of one change, in a file that others have edited too. Paths are absolute. */
export class ChangeHunks {
  constructor(
    private readonly unreviewed: UnreviewedEdits,
    private readonly records: ReviewRecords,
    private readonly discarder: EditDiscarder,
    private readonly buffers: UnsavedBuffers,
  ) {}

  async view(path: string, change: FileChange): Promise<ChangeView | undefined> {
    return (await this.read(path, change, await this.buffers.read(path)))?.view;
  }

  async keep(path: string, change: FileChange, range: LineRange): Promise<void> {
    const { entry, all, current, without } = await this.selectHunks(path, change, range);
    if (!all.original) throw new Error('The whole file is new and unreviewed. Keep the file instead.');
    // Apply the decision to the saved file: unsaved edits may be discarded, so they must not end a review.
    const remaining = (await this.records.pendingDiff(entry)).keepAsIn(all, all.keepChange(without, current));
    await this.records.save(await this.records.updatesFor(entry, remaining, 'kept'));
    await this.updateCard(path, change, 'kept');
    await this.unreviewed.refresh(all.record.folder);
  }

  async undo(path: string, change: FileChange, range: LineRange, consent: Consent = {}): Promise<UndoResult> {
    const { all, without } = await this.selectHunks(path, change, range);
    const outcome = await this.discarder.writeWithout(all, without, consent);
    if (outcome.status === 'done') await this.updateCard(path, change, 'undone');
    return outcome;
  }

  /** Ends a turn's review of the file at its last hunk, even if an earlier turn's edit there is still unreviewed. */
  private async updateCard(path: string, change: FileChange, verdict: 'kept' | 'undone'): Promise<void> {
    const found = await this.read(path, change);
    if (!found || found.view.hunks.length > 0) return;
    const { store } = this.records;
    const isSame = ({ before, after }: FileChange): boolean =>
      blobId(before) === blobId(change.before) && blobId(after) === blobId(change.after);
    const turnIds = new Set(store.fileReviews(path).flatMap((row) => (isSame(row.change) ? row.turnId : [])));
    const states = await this.records.statesAfter(path, { verdict, current: { content: found.all.current } });
    for (const [turnId, state] of states) if (turnIds.has(turnId)) store.setReview(path, turnId, state);
    this.records.notify(turnIds);
  }

  private async selectHunks(
    path: string,
    change: FileChange,
    range: LineRange,
  ): Promise<{ entry: ReviewEntry; all: PendingFileDiff; current: FileContent; without: FileContent }> {
    const found = await this.read(path, change, await this.buffers.read(path));
    const chosen = found?.view.hunks.filter((hunk) => hunkTouches(hunk, range.start, range.end)) ?? [];
    const current = found?.all.current;
    if (!found || current?.kind !== 'file' || chosen.length === 0)
      throw new Error('Codex has no unreviewed edit on that line.');
    const starts = new Set(chosen.map(({ newStart }) => newStart));
    const bytes = found.view.diff.bytesWithHunks(({ newStart }) => !starts.has(newStart));
    return { ...found, current, without: { ...current, bytes } };
  }

  private async read(
    path: string,
    change: FileChange,
    unsaved?: Buffer,
  ): Promise<{ entry: ReviewEntry; all: PendingFileDiff; view: ChangeView } | undefined> {
    const [entry] = this.records.at([path]);
    if (!entry) return undefined;
    const [all, diff] = await Promise.all([
      this.records.pendingDiff(entry, unsaved),
      this.records.changeDiff(path, change, unsaved),
    ]);
    const pending = all.hunks;
    const isPending = (hunk: Hunk): boolean =>
      !all.original || pending.some(({ newStart, newEnd }) => overlaps(hunk, newStart, newEnd));
    const view = { diff, hunks: diff.hunks.filter(isPending), canKeep: all.original !== undefined };
    return { entry, all, view };
  }
}

/** The hunk or the range may be empty, which is a deletion. */
function overlaps(hunk: Hunk, start: number, end: number): boolean {
  return start === end ? hunk.newStart <= start && start <= hunk.newEnd : hunkTouches(hunk, start, end);
}
