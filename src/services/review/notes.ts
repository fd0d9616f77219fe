import type { Omission } from '../snapshots/types';

const MAX_NAMES = 20;

const OMISSIONS: Readonly<Record<Omission['reason'], string>> = {
  tooLarge: 'Too large to review or undo',
  unreadable: 'Could not be read, so not reviewed or undone',
  nestedRepository: 'A repository of its own, so not reviewed or undone',
  special: 'Not an ordinary file, so not reviewed or undone',
};

export const OVERLAP =
  'Another conversation ran in this folder at the same time, so some changes may be its work.';
export const CUT_OFF = 'The window closed during this turn, so changes made before it reopened are included.';
export const STORED_LATE =
  'The end of this turn could not be stored at once, so changes made until then are included.';
export const LEFT_RUNNING =
  'The window lost sight of this turn before its end. What it changed after that is not listed, and cannot be undone.';
export const BORROWED = 'Wheelhouse did not start this turn, so it is compared with the snapshot before it.';

/** Nothing if there are no paths. */
export function naming(lead: string, paths: readonly string[]): string[] {
  if (paths.length === 0) return [];
  const more = paths.length > MAX_NAMES ? ` and ${paths.length - MAX_NAMES} more` : '';
  return [`${lead}: ${paths.slice(0, MAX_NAMES).join(', ')}${more}.`];
}

export function omissionNotes(omissions: readonly Omission[]): string[] {
  return [...Map.groupBy(omissions, ({ reason }) => reason)].flatMap(([reason, group]) =>
    naming(OMISSIONS[reason], [...new Set(group.map(({ path }) => path))]),
  );
}

export function reducedUndo(problem: string): string {
  return `Undo is reduced here: ${problem}. It covers Codex’s patches, but not what its commands change.`;
}
