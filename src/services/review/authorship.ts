import { linesOf, mergeContent, sameContent, type Content } from './content';
import { diffHunks, toBytes } from './lines';
import { withoutSharedEdits } from './merge';

/** A file that has part of a change, plus later edits by others, split by author. */
export interface Separated {
  /** The file without the change. A line of the change that someone else edited is theirs, and stays. */
  readonly without: Content;
  /** The file with any wholly removed parts of the change put back, as after `git stash pop`. */
  readonly complete: Content;
  /** Someone else has edited lines of the change. */
  readonly isEdited: boolean;
}

/** Separates the change from `before` to `after` from all other edits in `current`, line by line. */
export function separate(before: Content, after: Content, current: Content): Separated {
  if (sameContent(after, current)) return { without: before, complete: current, isEdited: false };
  if (sameContent(before, current)) return { without: current, complete: after, isEdited: false };
  const { content: without, conflict: isEdited } = mergeContent(after, current, before, 'current');
  const [old, written, now] = [before, after, current].map(linesOf);
  if (!old || !written || !now || current?.kind !== 'file') return { without, complete: current, isEdited };
  return {
    without,
    complete: { ...current, bytes: toBytes(withoutSharedEdits(written, now, old)) },
    isEdited,
  };
}

/** The removed and added lines, without positions. For content that is not text: whether it differs. */
export function differenceOf(before: Content, after: Content): { removed: string; added: string } | boolean {
  const [old, current] = [linesOf(before), linesOf(after)];
  if (!old || !current || sameContent(before, after)) return !sameContent(before, after);
  const hunks = diffHunks(old, current);
  return {
    removed: hunks.flatMap(({ oldStart, oldEnd }) => old.slice(oldStart, oldEnd)).join(''),
    added: hunks.flatMap(({ newStart, newEnd }) => current.slice(newStart, newEnd)).join(''),
  };
}
