// Pure functions on the windows of an account's quota.
import type { Quota, QuotaWindow } from '../../../shared/accounts';

/** An update may name only one window. Those that it leaves out stay as they were, until they reset. */
export function mergeWindows(known: readonly QuotaWindow[], { windows, readAt }: Quota): QuotaWindow[] {
  // A window of no stated length cannot be told from the others.
  const isUnnamed = ({ minutes }: QuotaWindow): boolean =>
    minutes !== undefined &&
    windows.every((named) => named.minutes !== undefined && named.minutes !== minutes);
  const kept = known.filter((window) => isUnnamed(window) && (window.resetsAt ?? Infinity) > readAt);
  return [...windows, ...kept].toSorted((a, b) => (a.minutes ?? 0) - (b.minutes ?? 0));
}

/** When the last of the empty windows resets, if that is after `since`. */
export function emptyUntil(quota: Quota | undefined, since: number): number | undefined {
  const empty = (quota?.windows ?? []).filter(({ remainingPercent }) => remainingPercent === 0);
  const last = Math.max(...empty.map(({ resetsAt = 0 }) => resetsAt));
  return last > since ? last : undefined;
}
