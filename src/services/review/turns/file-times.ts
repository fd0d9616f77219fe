import type { Stats } from 'node:fs';
import { join } from 'node:path';
import type { TimeSpan } from '../../codex/protocol';
import { lstatIfExists } from '../../platform/files/if-exists';
import { ancestorPaths, byPath } from '../../platform/files/paths';
import { yieldIfDue } from '../../platform/files/yield-if-due';
import { blobId } from '../files/content';
import type { TurnChange } from '../store/turn-store';

/** File times come from a coarser clock than ours. */
const CLOCK_SLACK_MS = 20;

/** Drops the changes whose file was last changed within the span. One in its last `slackMs` may be later, and stays. */
export async function changedOutsideSpan(
  folder: string,
  changes: readonly TurnChange[],
  { from, to }: TimeSpan,
  slackMs = CLOCK_SLACK_MS,
): Promise<TurnChange[]> {
  const found: TurnChange[] = [];
  for (const change of changes) {
    await yieldIfDue();
    // A deleted file has no timestamp, but its removal changed that of the nearest remaining folder.
    const paths = change.after ? [change.path] : ['', ...ancestorPaths(change.path)];
    const changedAt =
      paths.flatMap((path) => lstatIfExists(join(folder, path))?.ctimeMs ?? []).at(-1) ?? Infinity;
    if (changedAt < from || changedAt > to - slackMs) found.push(change);
  }
  return found;
}

/**
 * The added files that were created before `since`, as after `mv build/notes.txt .` or a rename of the folder whose
 * rules ignored them. No snapshot covers their old location, so undoing the addition would delete the only copy.
 */
export async function findMovedInFiles(
  folder: string,
  changes: readonly TurnChange[],
  since: number,
): Promise<TurnChange[]> {
  const start = since - CLOCK_SLACK_MS;
  // A birth time of 0 means that the file system does not record one.
  const isOlder = ({ birthtimeMs }: Stats): boolean => birthtimeMs > 0 && birthtimeMs < start;
  const known = new Set(changes.map(({ before }) => blobId(before)));
  const mayBeRenamed = hasUnmatchedDeletion(changes);

  const moved = new Set<string>();
  const found: TurnChange[] = [];
  // Sorted, so that a folder comes before what it holds.
  for (const change of changes.toSorted(byPath)) {
    const { path, before, after } = change;
    const blob = blobId(after);
    if (before || !after || (blob && known.has(blob))) continue;
    await yieldIfDue();
    const stats = lstatIfExists(join(folder, path));
    if (!stats || !isOlder(stats)) continue;
    // A move changes the ctime of what was moved, but not of what is in it.
    if (stats.ctimeMs < start && !ancestorPaths(path).some((parent) => moved.has(parent))) continue;
    moved.add(path);
    const wasEdited = stats.mtimeMs >= start;
    if (blob && stats.nlink === 1 && !(wasEdited && mayBeRenamed)) found.push(change);
  }
  return found;
}

/** Whether a deleted file's content matches no added file. It may then have been renamed and edited. */
function hasUnmatchedDeletion(changes: readonly TurnChange[]): boolean {
  const added = new Set(changes.filter(({ before }) => !before).map(({ after }) => blobId(after)));
  return changes.some(
    ({ before, after }) => before?.kind === 'file' && after?.kind !== 'file' && !added.has(before.blob),
  );
}
