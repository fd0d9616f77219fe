import type { FileReview } from '../../shared/review';
import type { Change } from '../snapshots/types';
import type { FileReviewRow } from './unreviewed-store';
import { differenceOf, separate } from './authorship';
import { blobOf, mergeContent, sameContent, sameEntry, type Content, type Contents } from './content';

/** What happened to a file's unreviewed edits. `moved`: they left the file or came back, as with a stash. */
export type Verdict = 'kept' | 'undone' | 'redone' | 'moved';

export interface Reviewed {
  readonly verdict: Verdict;
  /** What still awaits review. */
  readonly left?: Change & { readonly absentSince?: number };
  /** Absent if the verdict covered exactly the turn's change, and the file has no other edits. */
  readonly current?: { readonly content: Content };
}

/** The state that a turn's card shows for a file after a verdict, which may concern only other turns' edits. */
export async function reviewAfter(
  { state, change }: FileReviewRow,
  reviewed: Reviewed,
  contents: Contents,
): Promise<FileReview> {
  const { verdict, left, current } = reviewed;
  const isOpen = state === 'unreviewed' || state === 'absent';
  if (!isOpen && (verdict !== 'redone' || state === 'kept')) return state;
  if (left && (await hasPart(change, left, contents))) return left.absentSince ? 'absent' : 'unreviewed';
  if (verdict === 'moved') return state;
  if (!current) return verdict === 'redone' ? state : verdict;

  const [before, after] = await Promise.all([
    contents.load(change.source ?? change.before),
    contents.load(change.after),
  ]);
  const { without, complete } = separate(before, after, current.content);
  const [hasSome, lacksSome] = [without, complete].map((side) => !sameContent(side, current.content));
  // A line that the user has edited is theirs, and an undo leaves it.
  const livesOn =
    verdict === 'undone' &&
    !sameContent(mergeContent(after, current.content, before).content, current.content);
  const goesAgainstRename = change.source && (verdict === 'undone' ? hasSome : lacksSome);
  if ((hasSome && lacksSome) || goesAgainstRename || (livesOn && !hasSome)) return 'partly';
  if (hasSome !== lacksSome) return hasSome ? 'kept' : 'undone';
  return verdict === 'redone' ? state : verdict;
}

/** Whether `left` includes part of `change`: its two sides differ in how much of `change` they contain. */
async function hasPart(change: Change, left: Change, contents: Contents): Promise<boolean> {
  if (sameEntry(change.after, left.after) || sameEntry(change.before, left.before)) {
    if (!blobOf(change.before) || !blobOf(change.after)) return true;
  }
  if (sameEntry(change.before, left.before) && sameEntry(change.after, left.after)) return true;
  const [before, after, ...sides] = await Promise.all(
    [change.before, change.after, left.before, left.after].map((entry) => contents.load(entry)),
  );
  const [a, b] = sides.map((side) => {
    const { without, complete } = separate(before, after, side);
    return JSON.stringify([differenceOf(without, side), differenceOf(side, complete)]);
  });
  return a !== b;
}
