import { diffHunks, toBytes } from '../diff/lines';
import { withoutSharedEdits } from '../diff/merge-lines';
import { mergeContent, sameContent, textLines, type FsContent } from './content';

/** A file that has part of a change, plus later edits by others, split by author. */
export interface ChangeSplit {
  /** The file without the change. A line of the change that someone else edited is theirs, and stays. */
  readonly without: FsContent;
  /** The file with any wholly removed parts of the change put back, as after `git stash pop`. */
  readonly complete: FsContent;
  /** Someone else has edited lines of the change. */
  readonly isEdited: boolean;
}

/** Separates the change from `before` to `after` from all other edits in `current`, line by line. */
export function splitChange(before: FsContent, after: FsContent, current: FsContent): ChangeSplit {
  if (sameContent(after, current)) return { without: before, complete: current, isEdited: false };
  if (sameContent(before, current)) return { without: current, complete: after, isEdited: false };
  const { content: without, conflict: isEdited } = mergeContent(after, current, before, 'current');
  const [old, written, now] = [before, after, current].map(textLines);
  if (!old || !written || !now || current?.kind !== 'file') return { without, complete: current, isEdited };
  const bytes = toBytes(withoutSharedEdits(written, now, old));
  return { without, complete: { ...current, bytes }, isEdited };
}

/** The removed and added lines, without positions. For content that is not text: whether it differs. */
export function lineDiff(before: FsContent, after: FsContent): { removed: string; added: string } | boolean {
  const [old, current] = [textLines(before), textLines(after)];
  if (!old || !current || sameContent(before, after)) return !sameContent(before, after);
  const hunks = diffHunks(old, current);
  return {
    removed: hunks.flatMap(({ oldStart, oldEnd }) => old.slice(oldStart, oldEnd)).join(''),
    added: hunks.flatMap(({ newStart, newEnd }) => current.slice(newStart, newEnd)).join(''),
  };
}
