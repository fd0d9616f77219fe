import { linesOf, mergeContent, sameContent, type Content } from './content';
import { diffHunks, toBytes } from './lines';
import { withoutSharedEdits } from './merge';

/** A file that holds some of a change, and whatever others have done to it since. */
export interface Separated {
  /** Without the change. A line of it that someone else has edited is theirs, and stays. */
  readonly without: Content;
  /** With those parts of the change put back that have been taken out whole, as by a stash. */
  readonly complete: Content;
  /** Someone has edited within the change. */
  readonly isEdited: boolean;
}

/** Tells the change from `before` to `after` from all else in `current`, line by line. */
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

/** The lines that were removed and added, wherever they stand. For what has no lines, whether it differs. */
export function differenceOf(before: Content, after: Content): { removed: string; added: string } | boolean {
  const [old, current] = [linesOf(before), linesOf(after)];
  if (!old || !current || sameContent(before, after)) return !sameContent(before, after);
  const hunks = diffHunks(old, current);
  return {
    removed: hunks.flatMap(({ oldStart, oldEnd }) => old.slice(oldStart, oldEnd)).join(''),
    added: hunks.flatMap(({ newStart, newEnd }) => current.slice(newStart, newEnd)).join(''),
  };
}
