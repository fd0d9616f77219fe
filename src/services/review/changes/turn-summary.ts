import type { ChangedFile } from '../../../shared/review';
import type { ContentStore } from '../files/content';
import type { TurnRecord, TurnSummary } from '../store/turn-store';
import { doubtNotes } from './card-notes';
import { countLines, type FileDiff } from './file-diffs';

const MAX_LISTED_FILES = 1000;

export async function summarizeTurn(
  { changes, remarks }: TurnRecord,
  diffs: readonly FileDiff[],
  contents: ContentStore,
): Promise<TurnSummary | undefined> {
  const files: ChangedFile[] = [];
  for (const diff of diffs.slice(0, MAX_LISTED_FILES)) files.push(await countLines(diff, contents));
  const onlyFolders = diffs.length === 0 && changes.length > 0;
  const notes = [
    ...(onlyFolders ? [`Changed only folders: ${changes.map(({ path }) => path).join(', ')}.`] : []),
    ...doubtNotes(diffs),
    ...remarks,
  ];
  return files.length + notes.length > 0 ? { files, fileCount: diffs.length, notes } : undefined;
}
