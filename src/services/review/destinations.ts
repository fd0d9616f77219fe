import { isInside } from '../platform/files/paths';
import type { RenameRecord, RenameStore } from './rename-store';
import type { TurnChange, TurnPlace } from './turn-store';
import { afterRenames } from './moved-changes';

/** The folder to which a turn's work was applied. Times are in epoch milliseconds. */
export interface AppliedPlace {
  readonly folder: string;
  readonly at: number;
  /** When its worktree was last applied. */
  readonly latestAt: number;
}

export interface WorktreePlaces {
  /** Where the work of a turn that ran in a worktree was applied, if it was. */
  appliedTo(folder: string, startedAt: number): AppliedPlace | undefined;
  /** The backup location of a folder in a removed worktree, while that can be restored. */
  backupOf(folder: string): string | undefined;
}

/** The checkout to which a turn's work was applied. The user may have renamed its files since, on either side. */
export interface Destination {
  readonly folder: string;
  /** The turn's changes, with the paths that their files have in this checkout. */
  changesOf(changes: readonly TurnChange[]): readonly TurnChange[];
  pathOf(change: TurnChange): string;
}

export class Destinations {
  constructor(
    private readonly worktrees: WorktreePlaces,
    private readonly renames: RenameStore,
  ) {}

  of({ folder: own, startedAt }: Pick<TurnPlace, 'folder' | 'startedAt'>): Destination | undefined {
    const place = this.worktrees.appliedTo(own, startedAt);
    if (!place) return undefined;
    const { folder, at, latestAt } = place;
    const within = (root: string, since: number): RenameRecord[] =>
      this.renames.since(since).filter(({ from }) => isInside(root, from));
    // A turn's changes follow renames in its worktree, so reverse the renames made since the last apply.
    const back = within(own, latestAt).map(({ from, to }) => ({ from: to, to: from }));
    const [reversed, there] = [back.toReversed(), within(folder, at)];
    const changesOf: Destination['changesOf'] = (changes) =>
      afterRenames(there, folder, afterRenames(reversed, own, changes));
    return { folder, changesOf, pathOf: (change) => (changesOf([change])[0] ?? change).path };
  }
}
