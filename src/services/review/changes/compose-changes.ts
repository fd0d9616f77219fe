import { blobId, mergeContent, sameEntry, type ContentStore } from '../files/content';
import { splitChange } from '../files/split-change';
import type { TurnChange } from '../store/turn-store';
import type { UnreviewedRecord } from '../store/unreviewed-store';

type EarlierChange = TurnChange & Pick<UnreviewedRecord, 'absentSince'>;

/** A rename is stored as a deletion and an addition. This returns the deletion that goes with an addition. */
export function findRenameSource<T extends TurnChange>(
  change: T,
  find: (path: string) => T | undefined,
): T | undefined {
  const source =
    change.from !== undefined && !blobId(change.before) && change.after ? find(change.from) : undefined;
  return source && blobId(source.before) && !blobId(source.after) ? source : undefined;
}

/**
 * Merges Codex's `steps` into its earlier changes. Edits by others in between go into both `before` and `after`, so
 * the diff stays Codex's alone. Returns the new change for each affected path, or undefined if no diff is left.
 */
export async function composeChanges(
  steps: readonly TurnChange[],
  earlierAt: (path: string) => EarlierChange | undefined,
  contents: ContentStore,
): Promise<Map<string, TurnChange | undefined>> {
  const composed = new Map<string, TurnChange | undefined>();
  const find = (path: string): EarlierChange | undefined =>
    composed.has(path) ? composed.get(path) : earlierAt(path);
  const put = (change: TurnChange): void => {
    const isEmpty = sameEntry(change.before, change.after) && !change.unrestorable;
    composed.set(change.path, isEmpty ? undefined : change);
  };

  for (const step of steps) {
    const earlier = find(step.path);
    const from = step.from ? (earlierAt(step.from)?.from ?? step.from) : earlier?.from;
    const marks = {
      from,
      doubt: step.doubt ?? earlier?.doubt,
      unrestorable: earlier ? earlier.unrestorable : step.unrestorable,
    };
    if (!earlier || earlier.unrestorable || sameEntry(earlier.after, step.before)) {
      put({ ...step, ...marks, before: (earlier ?? step).before });
      continue;
    }
    const source = step.before && findRenameSource(earlier, find);
    const sides = [(source ?? earlier).before, earlier.after, step.before, step.after];
    const [before, after, start, end] = await contents.loadAll(sides);
    const { without, complete, isEdited } = splitChange(before, after, start);
    if (earlier.absentSince && isEdited) {
      put(step);
      continue;
    }
    const original = await contents.store(without, step.before);
    // Edits that are absent from the file, as during a stash, stay in the change unless the step conflicts.
    const merged = mergeContent(start, end, complete);
    const keepsAbsent = !merged.conflict && without?.kind === 'file' && merged.content?.kind === 'file';
    const result = keepsAbsent ? await contents.store(merged.content, step.after) : step.after;
    if (source) put({ ...source, before: original });
    put({ ...step, ...marks, before: source ? earlier.before : original, after: result });
  }
  return composed;
}
