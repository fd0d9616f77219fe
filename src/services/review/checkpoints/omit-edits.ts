import { sameEntry } from '../files/content';
import type { TurnChange } from '../store/turn-store';
import type { UserEdit } from './user-edits';

/**
 * Splits a file's change between two scans into steps that leave out the edits known to be by others.
 * `edits` are those since the first scan began, oldest first, and `scannedAt` is when the second scan began.
 */
export function omitEdits(change: TurnChange, edits: readonly UserEdit[], scannedAt: number): TurnChange[] {
  // An edit is recorded a moment after it is written, so only its content shows which scan saw it.
  const first = edits.findLastIndex(({ after }) => sameEntry(after, change.before)) + 1;
  const last = edits.findLastIndex(({ at, after }) => at < scannedAt || sameEntry(after, change.after));
  const steps: TurnChange[] = [];
  let { before } = change;
  for (const edit of edits.slice(first, last + 1)) {
    steps.push({ ...change, before, after: edit.before });
    before = edit.after;
  }
  return [...steps, { ...change, before }].filter((step) => !sameEntry(step.before, step.after));
}
