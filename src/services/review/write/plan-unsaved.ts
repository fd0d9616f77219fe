import { joinRelative } from '../../platform/files/paths';
import type { SnapshotChange } from '../../snapshots';
import {
  entryFor,
  mergeContent,
  sameEntry,
  type ContentStore,
  type FileContent,
  type FsContent,
} from '../files/content';
import type { UnsavedBuffers } from '../files/unsaved-buffers';
import type { WriteConflict, WriteRequest } from './plan-changes';

export interface UnsavedPlan {
  /** The new text for each editor, with conflicts resolved in favour of the request. */
  readonly texts: ReadonlyMap<string, Buffer>;
  /** Each editor's current and new text, both stored so that the change can be reverted. */
  readonly changes: readonly SnapshotChange[];
  readonly conflicts: readonly WriteConflict[];
}

/** Plans what `requests` would do to the unsaved text of editors. Paths are relative. */
export async function planUnsaved(
  folder: string,
  requests: readonly WriteRequest[],
  buffers: UnsavedBuffers,
  contents: ContentStore,
): Promise<UnsavedPlan> {
  const plan = {
    texts: new Map<string, Buffer>(),
    changes: [] as SnapshotChange[],
    conflicts: [] as WriteConflict[],
  };
  // Unsaved text at a file's new path is left alone. Record that, so that reverting leaves it alone too.
  const moved = requests.flatMap(({ path, movedFrom }): WriteRequest | [] => (movedFrom ? { path } : []));
  const byFile = Map.groupBy([...requests, ...moved], (request) => request.movedFrom ?? request.path);
  for (const [path, steps] of byFile) {
    const bytes = await buffers.read(joinRelative(folder, path));
    if (!bytes) continue;
    if (steps.some(({ movedFrom }) => movedFrom)) {
      const reason = 'would be renamed, and has unsaved edits. Save it first';
      plan.conflicts.push({ path, reason, canOverwrite: false });
      continue;
    }
    const now: FileContent = { kind: 'file', bytes, mode: 0 };
    let [content, conflict]: [FsContent, boolean] = [now, false];
    for (const { before, after } of steps.map((step) => unsavedChange(step, now))) {
      const merged = mergeContent(await contents.load(before), content, await contents.load(after));
      [content, conflict] = [merged.content, conflict || merged.conflict];
    }
    const text = { ...now, bytes: content?.kind === 'file' ? content.bytes : Buffer.alloc(0) };
    const change = { path, before: await contents.store(now), after: await contents.store(text) };
    plan.texts.set(path, text.bytes);
    plan.changes.push(change);
    const reason = 'has unsaved edits in the same place';
    if (conflict) plan.conflicts.push({ path, reason, canOverwrite: true, target: change.after });
  }
  return plan;
}

/** If the write being reverted left the text alone, as when it was older than the file, leave it alone again. */
function unsavedChange(request: WriteRequest, now: FileContent): SnapshotChange {
  const { unsaved } = request;
  return unsaved && (!sameEntry(unsaved.before, unsaved.after) || sameEntry(unsaved.before, entryFor(now)))
    ? unsaved
    : request;
}
