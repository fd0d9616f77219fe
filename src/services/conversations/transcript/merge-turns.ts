import type { Turn } from '../../../shared/transcript';

/**
 * Joins the latest turns from history onto those already loaded. Returns nothing if the two do not overlap.
 * A loaded turn stays as it is unless history knows more, because it has what history drops: the plan,
 * warnings, and the text of a reply that was cut off.
 */
export function mergeTurns(loaded: readonly Turn[], latest: readonly Turn[]): readonly Turn[] | undefined {
  const start = loaded.findLastIndex(({ id }) => id === latest[0]?.id);
  if (start < 0) return undefined;
  const overlap = loaded.slice(start);
  const merged = latest.map((stored) => overlap.find((turn) => covers(turn, stored)) ?? stored);
  const unchanged =
    merged.length === overlap.length && merged.every((turn, index) => turn === overlap[index]);
  return unchanged ? loaded : [...loaded.slice(0, start), ...merged];
}

function covers(turn: Turn, stored: Turn): boolean {
  if (turn.id !== stored.id || turn.status !== stored.status) return false;
  const itemIds = new Set(turn.items.map(({ id }) => id));
  return stored.items.every(({ id }) => itemIds.has(id));
}
