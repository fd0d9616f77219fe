import { isInside } from '../../platform/files/paths';
import type { RenameRecord, RenameStore } from '../store/rename-store';
import type { TurnChange, TurnLocation } from '../store/turn-store';
import { applyRenames } from './apply-renames';

/** The folder to which a turn's work was applied. Times are in epoch milliseconds. */
export interface AppliedLocation {
  readonly folder: string;
  readonly at: number;
  /** When its worktree was last applied. */
  readonly latestAt: number;
}

export interface WorktreeLocator {
  /** Where the work of a turn that ran in a worktree was applied, if it was. */
  appliedTo(folder: string, startedAt: number): AppliedLocation | undefined;
  /** The backup location of a folder in a removed worktree, while that can be restored. */
  backupPath(folder: string): string | undefined;
}

/** The checkout to which a turn's work was applied. The user may have renamed its files since, on either side. */
export interface ApplyDestination {
  readonly folder: string;
  /** The turn's changes, with the paths that their files have in this checkout. */
  mapChanges(changes: readonly TurnChange[]): readonly TurnChange[];
  mapPath(change: TurnChange): string;
}

export class ApplyDestinations {
  constructor(
    private readonly worktrees: WorktreeLocator,
    private readonly renames: RenameStore,
  ) {}

  forTurn(turn: Pick<TurnLocation, 'folder' | 'startedAt'>): ApplyDestination | undefined {
    const { folder: own, startedAt } = turn;
    const location = this.worktrees.appliedTo(own, startedAt);
    if (!location) return undefined;
    const { folder, at, latestAt } = location;
    const within = (root: string, since: number): RenameRecord[] =>
      this.renames.since(since).filter(({ from }) => isInside(root, from));
    // A turn's changes follow renames in its worktree, so reverse the renames made since the last apply.
    const inverse = within(own, latestAt).map(({ from, to }) => ({ from: to, to: from }));
    const [reversed, targetRenames] = [inverse.toReversed(), within(folder, at)];
    const mapChanges: ApplyDestination['mapChanges'] = (changes) =>
      applyRenames(targetRenames, folder, applyRenames(reversed, own, changes));
    return { folder, mapChanges, mapPath: (change) => (mapChanges([change])[0] ?? change).path };
  }
}
