import { messageOf } from '../../../shared/errors';
import type { FileReview, TurnChanges } from '../../../shared/review';
import { Emitter } from '../../platform/events';
import { byPath, joinRelative, pathWithin } from '../../platform/files/paths';
import type { SnapshotEntry } from '../../snapshots';
import { composeChanges } from '../changes/compose-changes';
import { affectsFile, diffPaths, toFileDiffs, type FileDiff } from '../changes/file-diffs';
import { summarizeTurn } from '../changes/turn-summary';
import { sameEntry, type ContentStore } from '../files/content';
import type { TurnChange, TurnLocation, TurnRecord, TurnStore } from '../store/turn-store';
import type { ApplyDestinations } from '../unreviewed/apply-destinations';
import type { ReviewRecords } from '../unreviewed/review-records';
import type { UnreviewedEdits } from '../unreviewed/unreviewed-edits';
import type { AttributedChanges } from './change-attributor';

const MAX_REMARKS = 20;

/** Records each turn's changes, and builds the card that shows them in the transcript. */
export class TurnLog {
  private readonly changed = new Emitter<{ conversationId: string; turnId?: string }>();

  /** A turn's card has changed. Without a turn id, any of the conversation's may have. */
  readonly onChange = this.changed.event;

  constructor(
    private readonly store: TurnStore,
    private readonly records: ReviewRecords,
    private readonly unreviewed: UnreviewedEdits,
    private readonly contents: ContentStore,
    private readonly destinations: ApplyDestinations,
  ) {
    records.onReviewed((turnIds) => {
      for (const turnId of turnIds) this.notify(store.locate(turnId)?.conversationId ?? '', turnId);
    });
  }

  card(turnId: string): TurnChanges | undefined {
    const card = this.store.card(turnId);
    const states = card?.state === 'live' || card?.state === 'done' ? this.reviewStates(turnId) : undefined;
    if (!card || !states?.size) return card;
    const files = card.files.map((file) => ({ ...file, review: states.get(file.path) }));
    for (const { from } of files) if (from) states.delete(from);
    const reviews: Partial<Record<FileReview, number>> = {};
    for (const state of states.values()) reviews[state] = (reviews[state] ?? 0) + 1;
    return { ...card, files, reviews };
  }

  /** Paths are relative to `folder`. With `path`, only that file. Throws if the turn's content is gone. */
  turnDiffs(turnId: string, path?: string): { folder: string; files: FileDiff[] } {
    const { folder, changes } = this.requireUnexpired(turnId);
    const files = toFileDiffs(changes).filter((file) => file.path === (path ?? file.path));
    if (path && files.length === 0) throw new Error(`${path} is no longer among that turn’s changes.`);
    return { folder, files };
  }

  /** Where the turn worked. Its conversation may have moved since. */
  turnFolder(turnId: string): string {
    const turn = this.store.get(turnId);
    if (!turn) throw new Error('That turn changed no files.');
    return turn.folder;
  }

  /** The combined changes of the conversation's turns in `folder`, without undone turns or edits by others. */
  async conversationDiffs(conversationId: string, folder: string): Promise<FileDiff[]> {
    let total: TurnChange[] = [];
    for (const turn of this.store.forConversation(conversationId)) {
      if (turn.state === 'undone' || turn.folder !== folder) continue;
      const states = this.records.store.reviewStates(turn.turnId, folder);
      const notUndone = turn.changes.filter(({ path }) => states.get(path) !== 'undone');
      total = (await this.composeAll(total, notUndone)).changes;
    }
    return toFileDiffs(total.filter(({ before, after }) => !sameEntry(before, after)));
  }

  /** The turns that `conversationDiffs` combines and that can still be undone, oldest first. */
  undoableTurns(conversationId: string, folder: string): string[] {
    const turns = this.store.forConversation(conversationId);
    return turns.flatMap((turn) => (turn.folder === folder && turn.state === 'done' ? turn.turnId : []));
  }

  /** Ends the review of what the turn did, or of what it did to one file. */
  async keep(turnId: string, path?: string): Promise<void> {
    const turn = this.requireUnexpired(turnId);
    const paths = new Set(this.turnDiffs(turnId, path).files.flatMap(diffPaths));
    const changes = turn.changes.filter((change) => paths.has(change.path));
    for (const each of this.inEachCheckout({ ...turn, changes }))
      await this.unreviewed.keepTurn(each, toFileDiffs(each.changes));
  }

  /** Marks these files as undone on the card, while the turn as a whole is not. */
  markUndone(turn: TurnRecord): void {
    for (const { turnId, folder, changes } of this.inEachCheckout(turn))
      this.records.setFileStates(turnId, folder, toFileDiffs(changes), 'undone');
  }

  /** The review state of each file. If the turn's work was applied, the state in the target checkout wins. */
  reviewStates(turnId: string): Map<string, FileReview> {
    const location = this.store.locate(turnId);
    if (!location) return new Map();
    const states = this.records.store.reviewStates(turnId, location.folder);
    const destination = this.destinations.forTurn(location);
    if (!destination) return states;
    const target = this.records.store.reviewStates(turnId, destination.folder);
    for (const change of this.store.get(turnId)?.changes ?? []) {
      const state = target.get(destination.mapPath(change));
      if (state) states.set(change.path, state);
    }
    return states;
  }

  /** The changes of the finished, not undone turns that began after `since`, with paths relative to `root`. */
  diffsWithin(root: string, since: number): FileDiff[] {
    const turns = this.store.within(root).filter(({ startedAt }) => startedAt > since);
    return turns.flatMap(({ folder, changes }) => {
      const fromRoot = (path: string): string => pathWithin(root, joinRelative(folder, path)) ?? '';
      return toFileDiffs(changes).map((file) => ({
        ...file,
        path: fromRoot(file.path),
        from: file.from && fromRoot(file.from),
      }));
    });
  }

  /** Links the cards of a worktree's turns to the review of the changes that were just applied from it. */
  followApply(worktree: string): void {
    const { store } = this.records;
    for (const turn of this.store.within(worktree)) {
      const destination = this.destinations.forTurn(turn);
      if (!destination) continue;
      const [{ turnId, conversationId }, { folder }] = [turn, destination];
      const [own, target] = [store.reviewStates(turnId, turn.folder), store.reviewStates(turnId, folder)];
      const changes = destination.mapChanges(turn.changes.filter(({ path }) => own.get(path) !== 'undone'));
      const isNew = ({ path }: TurnChange): boolean =>
        !target.has(path) && store.get(joinRelative(folder, path)) !== undefined;
      const sources = renameSources(toFileDiffs(changes));
      store.atomically(() => {
        for (const change of changes.filter(affectsFile).filter(isNew))
          this.markUnreviewed(turnId, folder, change, sources.get(change.path));
      });
      this.notify(conversationId, turnId);
    }
  }

  notify(conversationId: string, turnId?: string): void {
    this.changed.fire({ conversationId, turnId });
  }

  /** Adds to a turn's card, and to what awaits review. Safe to repeat after a failure. */
  async add(location: TurnLocation, isLive: boolean, found: Omit<AttributedChanges, 'turn'>): Promise<void> {
    const { turnId, conversationId, folder } = location;
    const steps = await this.unreviewed.dropStashSteps(folder, found.steps);
    if (steps.length + found.remarks.length === 0) return;
    const state = isLive ? 'live' : 'done';
    const blank: TurnRecord = { ...location, state, changes: [], leftOut: [], remarks: [] };
    const earlier = this.store.get(turnId) ?? blank;
    const restorable = steps.filter(({ unrestorable }) => !unrestorable);
    // A background command is still writing after its turn was undone or expired. Leave the card as it is.
    if (earlier.state === 'undone' || earlier.state === 'expired')
      return this.unreviewed.add(folder, restorable, conversationId);

    const { changes, touched } = await this.composeAll(earlier.changes, steps);
    const turn = {
      ...earlier,
      changes,
      leftOut: [...new Set([...earlier.leftOut, ...found.leftOut])],
      remarks: [...new Set([...earlier.remarks, ...found.remarks])].slice(0, MAX_REMARKS),
    };
    const diffs = toFileDiffs(changes);
    const sources = renameSources(diffs);
    const summary = await summarizeTurn(turn, diffs, this.contents);
    await this.unreviewed.add(folder, restorable, conversationId, () => {
      this.store.save(turn, summary);
      for (const [path, change] of touched) {
        const awaitsReview = this.records.store.get(joinRelative(folder, path)) !== undefined;
        if (change && affectsFile(change) && !change.unrestorable && awaitsReview)
          this.markUnreviewed(turnId, folder, change, sources.get(path));
        else this.records.store.setReview(joinRelative(folder, path), turnId, undefined);
      }
    });
    this.notify(conversationId, turnId);
  }

  /** Adds a note, so that a card never suggests that a turn changed nothing when reading its changes failed. */
  addFailure(location: TurnLocation, isLive: boolean, error: unknown): Promise<void> {
    const remark = `Some changes of this turn could not be read, so they cannot be undone: ${messageOf(error)}`;
    return this.add(location, isLive, { steps: [], remarks: [remark], leftOut: [] });
  }

  finish({ turnId, conversationId }: TurnLocation): void {
    this.store.finish(turnId);
    this.notify(conversationId, turnId);
  }

  private markUnreviewed(turnId: string, folder: string, change: TurnChange, source?: SnapshotEntry): void {
    const row = { turnId, state: 'unreviewed', change: { ...change, source } } as const;
    this.records.store.putReview(joinRelative(folder, change.path), row);
  }

  /** The turn, plus a copy mapped to the checkout where its work was applied, if there is one. */
  private inEachCheckout(turn: TurnRecord): TurnRecord[] {
    const target = this.destinations.forTurn(turn);
    if (!target) return [turn];
    return [turn, { ...turn, folder: target.folder, changes: target.mapChanges(turn.changes) }];
  }

  private requireUnexpired(turnId: string): TurnRecord {
    const turn = this.store.get(turnId);
    if (!turn || turn.state === 'expired') throw new Error('The content of that turn is no longer kept.');
    return turn;
  }

  private async composeAll(
    earlier: readonly TurnChange[],
    steps: readonly TurnChange[],
  ): Promise<{ changes: TurnChange[]; touched: Map<string, TurnChange | undefined> }> {
    const all = new Map<string, TurnChange | undefined>(earlier.map((change) => [change.path, change]));
    const touched = await composeChanges(steps, (path) => all.get(path), this.contents);
    const changes = [...new Map([...all, ...touched]).values()].filter((change) => change !== undefined);
    return { changes: changes.sort(byPath), touched };
  }
}

function renameSources(diffs: readonly FileDiff[]): Map<string, SnapshotEntry | undefined> {
  return new Map(diffs.flatMap(({ path, from, before }) => (from ? [[path, before]] : [])));
}
