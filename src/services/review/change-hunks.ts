import { basename, dirname } from 'node:path';
import type { Change } from '../snapshots/types';
import type { Buffers } from './buffers';
import { blobOf, type Contents, type FileContent } from './content';
import { touches, type Hunk } from './lines';
import { askAboutDoubt, type Consent, type Outcome } from './outcome';
import type { Joined, ReviewRecords } from './review-records';
import type { Standing } from './standing';
import type { UndoWriter } from './undo-writer';
import type { LineRange, Unreviewed } from './unreviewed';

export type FileChange = Pick<Change, 'before' | 'after'>;

/** The diff of one change against the current file, unsaved text included. */
export interface ChangeView {
  readonly standing: Standing;
  /** The hunks that await review. */
  readonly hunks: readonly Hunk[];
  /** A part of a new file cannot be kept while the rest of it is unreviewed. */
  readonly canKeep: boolean;
}

/** Keeps and undoes the hunks of one change, in a file that others have edited too. Paths are absolute. */
export class ChangeHunks {
  constructor(
    private readonly unreviewed: Unreviewed,
    private readonly records: ReviewRecords,
    private readonly writer: UndoWriter,
    private readonly contents: Contents,
    private readonly buffers: Buffers,
  ) {}

  async view(path: string, change: FileChange): Promise<ChangeView | undefined> {
    return (await this.read(path, change, await this.buffers.read(path)))?.view;
  }

  async keep(path: string, change: FileChange, range: LineRange): Promise<void> {
    const { joined, all, current, without } = await this.choose(path, change, range);
    if (!all.original) throw new Error('The whole file is new and unreviewed. Keep the file instead.');
    // Apply the decision to the saved file: unsaved edits may be discarded, so they must not end a review.
    const left = (await this.records.standingOf(joined)).keepingAsIn(
      all,
      all.keepingChange(without, current),
    );
    await this.records.save(await this.records.updatesTo(joined, left, 'kept'));
    await this.updateCard(path, change, 'kept');
    await this.unreviewed.refresh(all.record.folder);
  }

  async undo(path: string, change: FileChange, range: LineRange, consent: Consent = {}): Promise<Outcome> {
    const { all, current, without } = await this.choose(path, change, range);
    const { record } = all;
    const { question } = askAboutDoubt([record], consent);
    if (question) return question;
    const [before, after] = await Promise.all([this.contents.store(current), this.contents.store(without)]);
    const subject = { conversationIds: [record.conversationId], turnIds: [], tellCodex: true };
    const wishes = [{ path: record.path, before, after }];
    const outcome = await this.writer.undo(record.folder, wishes, subject, consent);
    if (outcome.status === 'done') await this.updateCard(path, change, 'undone');
    return outcome;
  }

  /** Ends a turn's review of the file at its last hunk, even if an earlier turn's edit there is still unreviewed. */
  private async updateCard(path: string, change: FileChange, verdict: 'kept' | 'undone'): Promise<void> {
    const found = await this.read(path, change);
    if (!found || found.view.hunks.length > 0) return;
    const { store } = this.records;
    const isSame = ({ before, after }: FileChange): boolean =>
      blobOf(before) === blobOf(change.before) && blobOf(after) === blobOf(change.after);
    const turnIds = new Set(store.reviewsOf(path).flatMap((row) => (isSame(row.change) ? row.turnId : [])));
    const states = await this.records.statesAfter(path, { verdict, current: { content: found.all.current } });
    for (const [turnId, state] of states) if (turnIds.has(turnId)) store.setReview(path, turnId, state);
    this.records.announce(turnIds);
  }

  private async choose(
    path: string,
    change: FileChange,
    range: LineRange,
  ): Promise<{ joined: Joined; all: Standing; current: FileContent; without: FileContent }> {
    const found = await this.read(path, change, await this.buffers.read(path));
    const chosen = found?.view.hunks.filter((hunk) => touches(hunk, range.start, range.end)) ?? [];
    const current = found?.all.current;
    if (!found || current?.kind !== 'file' || chosen.length === 0)
      throw new Error('Codex has no unreviewed edit on that line.');
    const starts = new Set(chosen.map(({ newStart }) => newStart));
    const bytes = found.view.standing.bytesWith(({ newStart }) => !starts.has(newStart));
    return { ...found, current, without: { ...current, bytes } };
  }

  private async read(
    path: string,
    change: FileChange,
    unsaved?: Buffer,
  ): Promise<{ joined: Joined; all: Standing; view: ChangeView } | undefined> {
    const [joined] = this.records.at([path]);
    if (!joined) return undefined;
    const record = { ...change, folder: dirname(path), path: basename(path), conversationId: '', at: 0 };
    const [all, standing] = await Promise.all([
      this.records.standingOf(joined, unsaved),
      this.records.standingOf({ file: record, record }, unsaved),
    ]);
    const open = all.hunks;
    const isOpen = (hunk: Hunk): boolean =>
      !all.original || open.some(({ newStart, newEnd }) => overlaps(hunk, newStart, newEnd));
    const view = { standing, hunks: standing.hunks.filter(isOpen), canKeep: all.original !== undefined };
    return { joined, all, view };
  }
}

/** The hunk or the range may be empty, which is a deletion. */
function overlaps(hunk: Hunk, start: number, end: number): boolean {
  return start === end ? hunk.newStart <= start && start <= hunk.newEnd : touches(hunk, start, end);
}
