import type { ChangedFile } from '../../shared/review';
import type { Change, Entry } from '../snapshots/types';
import type { TurnChange } from '../store/turn-store';
import { blobOf, linesOf, type Content, type Contents } from './content';
import { diffHunks, type Lines } from './lines';

/** A change as a person reads it: folders are implied, and a rename is one file. */
export interface FileDiff extends Change {
  readonly change: ChangedFile['change'];
  readonly from?: string;
}

export function kindOfChange({ before, after, unrestorable }: TurnChange): ChangedFile['change'] {
  if (!blobOf(after)) return 'deleted';
  if (!blobOf(before)) return unrestorable ? 'modified' : 'added';
  return blobOf(before) === blobOf(after) && before?.kind === after?.kind ? 'mode' : 'modified';
}

/** A file counts as renamed when exactly its content went from one path to another. */
export function toFileDiffs(changes: readonly TurnChange[]): FileDiff[] {
  const files = changes
    .filter(({ before, after, unrestorable }) => blobOf(before) ?? blobOf(after) ?? unrestorable)
    .map((file): FileDiff => ({ ...file, change: kindOfChange(file) }));
  const deleted = Map.groupBy(
    files.filter(({ change }) => change === 'deleted'),
    ({ before }) => blobOf(before),
  );
  const sources = new Set<FileDiff>();
  const paired = files.map((file): FileDiff => {
    const source = file.change === 'added' ? deleted.get(blobOf(file.after))?.shift() : undefined;
    if (!source) return file;
    sources.add(source);
    return { ...file, change: 'renamed', from: source.path, before: source.before };
  });
  return paired.filter((file) => !sources.has(file));
}

export async function countLines(
  { path, change, from, before, after }: FileDiff,
  contents: Contents,
): Promise<ChangedFile> {
  const file = { path, change, from, added: 0, removed: 0, binary: false };
  if (blobOf(before) === blobOf(after)) return file;
  const read = async (entry: Entry | undefined): Promise<Lines | undefined> =>
    countable(await contents.load(entry));
  const [old, current] = await Promise.all([read(before), read(after)]);
  if (!old || !current) return { ...file, binary: true };
  for (const { oldStart, oldEnd, newStart, newEnd } of diffHunks(old, current)) {
    file.added += newEnd - newStart;
    file.removed += oldEnd - oldStart;
  }
  return file;
}

function countable(content: Content): Lines | undefined {
  if (content?.kind === 'symlink') return [content.bytes.toString()];
  return content?.kind === 'file' ? linesOf(content) : [];
}
