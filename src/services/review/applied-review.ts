import { joinRelative } from '../platform/files/paths';
import type { TurnStore } from './turn-store';
import { pathOf, type UnreviewedRecord, type UnreviewedStore } from './unreviewed-store';
import type { Destinations } from './destinations';

/** Hides a worktree's applied edits from its review: they are reviewed in the target, until the apply is undone. */
export class AppliedReview {
  constructor(
    private readonly turns: TurnStore,
    private readonly store: UnreviewedStore,
    private readonly destinations: Destinations,
  ) {}

  /** Returns a predicate for the folder's records: whether all of a record's edits have been applied. */
  in(folder: string): (record: UnreviewedRecord) => boolean {
    const destinations = new Map(
      this.turns
        .placesIn(folder)
        .map(({ turnId, startedAt }) => [turnId, this.destinations.of({ folder, startedAt })]),
    );
    if (![...destinations.values()].some(Boolean)) return () => false;
    return (record) => {
      const open = this.store
        .reviewsOf(pathOf(record))
        .filter(({ turnId, state }) => state === 'unreviewed' && this.turns.card(turnId)?.state !== 'undone');
      const isApplied = (turnId: string): boolean => {
        const destination = destinations.get(turnId);
        const there = destination
          ? this.store.reviewsOf(joinRelative(destination.folder, destination.pathOf(record)))
          : [];
        return there.some((row) => row.turnId === turnId);
      };
      return open.length > 0 && open.every(({ turnId }) => isApplied(turnId));
    };
  }
}
