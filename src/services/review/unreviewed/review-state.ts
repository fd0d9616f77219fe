import type { FileReview } from '../../../shared/review';
import type { SnapshotChange } from '../../snapshots';
import {
  blobId,
  mergeContent,
  sameContent,
  sameEntry,
  type ContentStore,
  type FsContent,
} from '../files/content';
import { lineDiff, splitChange } from '../files/split-change';
import type { FileReviewRow } from '../store/unreviewed-store';

/** What happened to a file's unreviewed edits. `moved`: they left the file or came back, as with a stash. */
export type ReviewVerdict = 'kept' | 'undone' | 'redone' | 'moved';

export interface ReviewedFile {
  readonly verdict: ReviewVerdict;
  /** What still awaits review. */
  readonly left?: SnapshotChange & { readonly absentSince?: number };
  /** Absent if the verdict covered exactly the turn's change, and the file has no other edits. */
  readonly current?: { readonly content: FsContent };
}

/** The state that a turn's card shows for a file after a verdict, which may concern only other turns' edits. */
export async function nextReviewState(
  { state, change }: FileReviewRow,
  reviewed: ReviewedFile,
  contents: ContentStore,
): Promise<FileReview> {
  const { verdict, left, current } = reviewed;
  const isPending = state === 'unreviewed' || state === 'absent';
  if (!isPending && (verdict !== 'redone' || state === 'kept')) return state;
  if (left && (await overlapsChange(change, left, contents)))
    return left.absentSince ? 'absent' : 'unreviewed';
  if (verdict === 'moved') return state;
  if (!current) return verdict === 'redone' ? state : verdict;

  const [before, after] = await contents.loadAll([change.source ?? change.before, change.after]);
  const { without, complete } = splitChange(before, after, current.content);
  const [hasSome, lacksSome] = [without, complete].map((side) => !sameContent(side, current.content));
  // A line that the user has edited is theirs, and an undo leaves it.
  const survivesEdited =
    verdict === 'undone' &&
    !sameContent(mergeContent(after, current.content, before).content, current.content);
  const contradictsRename = change.source && (verdict === 'undone' ? hasSome : lacksSome);
  if ((hasSome && lacksSome) || contradictsRename || (survivesEdited && !hasSome)) return 'partly';
  if (hasSome !== lacksSome) return hasSome ? 'kept' : 'undone';
  return verdict === 'redone' ? state : verdict;
}

/** Whether `left` includes part of `change`: its two sides differ in how much of `change` they contain. */
async function overlapsChange(
  change: SnapshotChange,
  left: SnapshotChange,
  contents: ContentStore,
): Promise<boolean> {
  if (sameEntry(change.after, left.after) || sameEntry(change.before, left.before)) {
    if (!blobId(change.before) || !blobId(change.after)) return true;
  }
  if (sameEntry(change.before, left.before) && sameEntry(change.after, left.after)) return true;
  const entries = [change.before, change.after, left.before, left.after];
  const [before, after, ...sides] = await contents.loadAll(entries);
  const [a, b] = sides.map((side) => {
    const { without, complete } = splitChange(before, after, side);
    return JSON.stringify([lineDiff(without, side), lineDiff(side, complete)]);
  });
  return a !== b;
}
