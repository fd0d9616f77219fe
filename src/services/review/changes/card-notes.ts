import type { Omission } from '../../snapshots';
import type { TurnChange } from '../store/turn-store';

const MAX_NAMES = 20;

const OMISSION_NOTES: Readonly<Record<Omission['reason'], string>> = {
  tooLarge: 'Too large to review or undo',
  unreadable: 'Could not be read, so not reviewed or undone',
  nestedRepository: 'A repository of its own, so not reviewed or undone',
  ignored: 'Ignored, so not reviewed or undone',
  special: 'Not an ordinary file, so not reviewed or undone',
};

/** Why a change may not be Codex's. */
export const DOUBTS = {
  background: 'Changed while a command ran in the background, so perhaps not by Codex',
  approval: 'Changed while an approval waited and another command had not ended, so perhaps not by Codex',
  overlap: 'Changed while another conversation ran a command here too, so perhaps by that one',
  cutOff: 'The window closed during a command, so these may have changed after it',
  unannounced: 'Codex did not wait for a snapshot, so these may have changed before it got to them',
  patched: 'Changed by something else while Codex patched it',
  git: 'Git moved to another commit during a command, so perhaps not changed by Codex',
  worktree: 'Changed in the worktree, and not only by turns of Codex’s, so perhaps by you',
  restored: 'An undo brought back lines that no turn is known to have written, so perhaps yours',
  data: 'Ignored and binary, so perhaps written by another program',
  undated: 'File times do not show whether these changed before or during a command, so perhaps not by Codex',
  movedIn: 'Perhaps moved in from an ignored path or from outside, and then the only copy',
} as const;

export const LEFT_RUNNING_NOTE =
  'This window stopped tracking this turn before it ended. Its later changes are not listed, and cannot be undone.';

/** A sentence that lists the paths after `prefix`, or no sentence if there are no paths. */
export function noteWithPaths(prefix: string, paths: readonly string[]): string[] {
  if (paths.length === 0) return [];
  const more = paths.length > MAX_NAMES ? ` and ${paths.length - MAX_NAMES} more` : '';
  return [`${prefix}: ${paths.slice(0, MAX_NAMES).join(', ')}${more}.`];
}

export function omissionNotes(omissions: readonly Omission[]): string[] {
  return [...Map.groupBy(omissions, ({ reason }) => reason)].flatMap(([reason, group]) =>
    noteWithPaths(OMISSION_NOTES[reason], [...new Set(group.map(({ path }) => path))]),
  );
}

export function doubtNotes(changes: readonly TurnChange[]): string[] {
  return [...Map.groupBy(changes, ({ doubt }) => doubt)].flatMap(([doubt, group]) =>
    doubt ? noteWithPaths(doubt, [...new Set(group.map(({ path }) => path))]) : [],
  );
}

export function limitedUndoNote(problem: string): string {
  return `Undo is limited here: ${problem}. It covers Codex’s patches, but not what its commands change.`;
}
