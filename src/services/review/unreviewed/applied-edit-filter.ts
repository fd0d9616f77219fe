import { joinRelative } from '../../platform/files/paths';
import type { TurnStore } from '../store/turn-store';
import { recordPath, type UnreviewedRecord, type UnreviewedStore } from '../store/unreviewed-store';
import type { ApplyDestinations } from './apply-destinations';

/** Hides a worktree's applied edits from its review: they are reviewed in the target, until the apply is undone. */
export class AppliedEditFilter {
  constructor(
    private readonly turns: TurnStore,
    private readonly store: UnreviewedStore,
    private readonly destinations: ApplyDestinations,
  ) {}

  /** Returns a predicate for the folder's records: whether all of a record's edits have been applied. */
  forFolder(folder: string): (record: UnreviewedRecord) => boolean {
    const destinations = new Map(
      this.turns
        .doneTurnsIn(folder)
        .map(({ turnId, startedAt }) => [turnId, this.destinations.forTurn({ folder, startedAt })]),
    );
    if (![...destinations.values()].some(Boolean)) return () => false;
    return (record) => {
      const pending = this.store
        .fileReviews(recordPath(record))
        .filter(({ turnId, state }) => state === 'unreviewed' && this.turns.card(turnId)?.state !== 'undone');
      const isApplied = (turnId: string): boolean => {
        const destination = destinations.get(turnId);
        if (!destination) return false;
        const rows = this.store.fileReviews(joinRelative(destination.folder, destination.mapPath(record)));
        return rows.some((row) => row.turnId === turnId);
      };
      return pending.length > 0 && pending.every(({ turnId }) => isApplied(turnId));
    };
  }
}
