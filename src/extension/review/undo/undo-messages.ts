import type { UndoResult } from '../../../services/review';
import { count, truncateList } from '../../../shared/format';

export type UndoVerb = 'Undo' | 'Redo';

/** A dialog does not scroll, and a notification shows one line until it is expanded. */
const MAX_DIALOG_LINES = 10;
const MAX_NOTICE_NAMES = 3;

export function dialogList(lines: readonly string[]): string {
  return shorten(lines, MAX_DIALOG_LINES).join('\n');
}

export function describeUndo(
  verb: UndoVerb,
  { files, skipped, keptFolders = [] }: Extract<UndoResult, { status: 'done' }>,
): string {
  const subject = files.length === 1 ? files.join() : count(files.length, 'file');
  const written = `${verb === 'Undo' ? 'Undid' : 'Redid'} the changes to ${subject}.`;
  const unwritten = skipped.length > 0 ? 'No file was changed.' : 'No file needed changing.';
  return [
    files.length > 0 ? written : unwritten,
    ...listSentence('Not restored, because no earlier copy was kept', skipped),
    ...listSentence('Not removed, because of other files in there', keptFolders),
  ].join(' ');
}

function listSentence(prefix: string, paths: readonly string[]): string[] {
  return paths.length > 0 ? [`${prefix}: ${shorten([...new Set(paths)], MAX_NOTICE_NAMES).join(', ')}.`] : [];
}

/** Allows one entry over the limit, since "and 1 more" would take as much room as that entry. */
function shorten(entries: readonly string[], limit: number): readonly string[] {
  return entries.length === limit + 1 ? entries : truncateList(entries, limit);
}
