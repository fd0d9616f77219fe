import { joinRelative } from '../platform/files/paths';
import type { Change } from '../snapshots/types';
import type { Buffers } from './buffers';
import { entryOf, mergeContent, sameEntry, type Content, type Contents, type FileContent } from './content';
import type { Conflict, Wish } from './plan';

export interface UnsavedPlan {
  /** The new text for each editor, with conflicts resolved in favour of the request. */
  readonly texts: ReadonlyMap<string, Buffer>;
  /** Each editor's current and new text, both stored so that the change can be reverted. */
  readonly changes: readonly Change[];
  readonly conflicts: readonly Conflict[];
}

/** Plans what `requests` would do to the unsaved text of editors. Paths are relative. */
export async function planUnsaved(
  folder: string,
  wishes: readonly Wish[],
  buffers: Buffers,
  contents: Contents,
): Promise<UnsavedPlan> {
  const plan = { texts: new Map<string, Buffer>(), changes: [] as Change[], conflicts: [] as Conflict[] };
  // Unsaved text at a file's new path is left alone. Record that, so that reverting leaves it alone too.
  const arrivals = wishes.flatMap(({ path, movedFrom }): Wish | [] => (movedFrom ? { path } : []));
  for (const [path, steps] of Map.groupBy([...wishes, ...arrivals], (wish) => wish.movedFrom ?? wish.path)) {
    const bytes = await buffers.read(joinRelative(folder, path));
    if (!bytes) continue;
    if (steps.some(({ movedFrom }) => movedFrom)) {
      plan.conflicts.push({
        path,
        reason: 'would be renamed, and has unsaved edits. Save it first',
        canOverwrite: false,
      });
      continue;
    }
    const now: FileContent = { kind: 'file', bytes, mode: 0 };
    let [content, conflict]: [Content, boolean] = [now, false];
    for (const { before, after } of steps.map((step) => changeFor(step, now))) {
      const merged = mergeContent(await contents.load(before), content, await contents.load(after));
      [content, conflict] = [merged.content, conflict || merged.conflict];
    }
    const text = { ...now, bytes: content?.kind === 'file' ? content.bytes : Buffer.alloc(0) };
    const change = { path, before: await contents.store(now), after: await contents.store(text) };
    plan.texts.set(path, text.bytes);
    plan.changes.push(change);
    if (conflict)
      plan.conflicts.push({
        path,
        reason: 'has unsaved edits in the same place',
        canOverwrite: true,
        target: change.after,
      });
  }
  return plan;
}

/** If the write being reverted left the text alone, as when it was older than the file, leave it alone again. */
function changeFor(wish: Wish, now: FileContent): Change {
  const { unsaved } = wish;
  return unsaved && (!sameEntry(unsaved.before, unsaved.after) || sameEntry(unsaved.before, entryOf(now)))
    ? unsaved
    : wish;
}
