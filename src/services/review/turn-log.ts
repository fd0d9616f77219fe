import { messageOf } from '../../shared/errors';
import type { FileReview, TurnChanges } from '../../shared/review';
import { Emitter } from '../events';
import { byPath, joinRelative } from '../paths';
import type { Entry } from '../snapshots/types';
import type { TurnChange, TurnPlace, TurnRecord, TurnStore } from '../store/turn-store';
import type { AppliedTo } from './applied-review';
import type { Finding } from './attribution';
import { isFile, toFileDiffs, type FileDiff } from './changed-files';
import { compose } from './compose';
import { sameEntry, type Contents } from './content';
import type { ReviewRecords } from './review-records';
import { summarize } from './turn-summary';
import type { Unreviewed } from './unreviewed';

const MAX_REMARKS = 20;

/** What each turn has changed, and its card. */
export class TurnLog {
  private readonly changed = new Emitter<{ conversationId: string; turnId?: string }>();

  /** A turn's card has changed. Without a turn id, any of the conversation's may have. */
  readonly onChange = this.changed.event;

  constructor(
    private readonly store: TurnStore,
    private readonly records: ReviewRecords,
    private readonly unreviewed: Unreviewed,
    private readonly contents: Contents,
    private readonly appliedTo: AppliedTo,
  ) {
    records.onReviewed((turnIds) => {
      for (const turnId of turnIds) this.announce(store.placeOf(turnId)?.conversationId ?? '', turnId);
    });
  }

  card(turnId: string): TurnChanges | undefined {
    const card = this.store.card(turnId);
    const states = card?.state === 'live' || card?.state === 'done' ? this.statesOf(turnId) : undefined;
    if (!card || !states?.size) return card;
    const files = card.files.map((file) => ({ ...file, review: states.get(file.path) }));
    for (const { from } of files) if (from) states.delete(from);
    const reviews: Partial<Record<FileReview, number>> = {};
    for (const state of states.values()) reviews[state] = (reviews[state] ?? 0) + 1;
    return { ...card, files, reviews };
  }

  /** Paths are relative to `folder`. With `path`, only that file. Throws if the turn's content is gone. */
  filesOfTurn(turnId: string, path?: string): { folder: string; files: FileDiff[] } {
    const { folder, changes } = this.unexpired(turnId);
    const files = toFileDiffs(changes).filter((file) => file.path === (path ?? file.path));
    if (path && files.length === 0) throw new Error(`${path} is no longer among that turn’s changes.`);
    return { folder, files };
  }

  /** Where the turn worked. Its conversation may have moved since. */
  folderOf(turnId: string): string {
    const turn = this.store.get(turnId);
    if (!turn) throw new Error('That turn changed no files.');
    return turn.folder;
  }

  /** What the turns in `folder` that are in force did together, without what others did between them. */
  async filesOfConversation(conversationId: string, folder: string): Promise<FileDiff[]> {
    let total: TurnChange[] = [];
    for (const turn of this.store.ofConversation(conversationId)) {
      if (turn.state === 'undone' || turn.folder !== folder) continue;
      const states = this.records.store.statesOf(turn.turnId, folder);
      const inForce = turn.changes.filter(({ path }) => states.get(path) !== 'undone');
      total = (await this.composed(total, inForce)).changes;
    }
    return toFileDiffs(total.filter(({ before, after }) => !sameEntry(before, after)));
  }

  /** The turns that `filesOfConversation` adds up and that can still be undone, oldest first. */
  turnsInForce(conversationId: string, folder: string): string[] {
    const turns = this.store.ofConversation(conversationId);
    return turns
      .filter((turn) => turn.folder === folder && turn.state === 'done')
      .map(({ turnId }) => turnId);
  }

  /** Ends the review of what the turn did, or of what it did to one file. */
  async keep(turnId: string, path?: string): Promise<void> {
    const turn = this.unexpired(turnId);
    for (const folder of this.foldersOf(turn))
      await this.unreviewed.keepTurn({ ...turn, folder }, this.filesOfTurn(turnId, path).files);
  }

  /** Notes on the card that these files were undone by themselves. */
  markUndone(turn: TurnRecord): void {
    for (const folder of this.foldersOf(turn))
      this.records.decide(turn.turnId, folder, toFileDiffs(turn.changes), 'undone');
  }

  /** What has become of each file. Where its work was applied, the review there counts. */
  statesOf(turnId: string): Map<string, FileReview> {
    const place = this.store.placeOf(turnId);
    return new Map(
      (place ? this.foldersOf(place) : []).flatMap((folder) => [
        ...this.records.store.statesOf(turnId, folder),
      ]),
    );
  }

  /** Makes the cards of a worktree's turns follow the review of what has just been applied from it. */
  followApply(worktree: string): void {
    const { store } = this.records;
    for (const { turnId, conversationId, folder, startedAt, changes } of this.store.within(worktree)) {
      const destination = this.appliedTo(folder, startedAt);
      if (!destination) continue;
      const [own, there] = [store.statesOf(turnId, folder), store.statesOf(turnId, destination)];
      const isNew = ({ path }: TurnChange): boolean =>
        own.get(path) !== 'undone' &&
        !there.has(path) &&
        store.get(joinRelative(destination, path)) !== undefined;
      const sources = sourcesOf(toFileDiffs(changes));
      store.atomically(() => {
        for (const change of changes.filter(isFile).filter(isNew))
          store.putReview(joinRelative(destination, change.path), {
            turnId,
            state: 'unreviewed',
            change: { ...change, source: sources.get(change.path) },
          });
      });
      this.announce(conversationId, turnId);
    }
  }

  announce(conversationId: string, turnId?: string): void {
    this.changed.fire({ conversationId, turnId });
  }

  /** Adds to a turn's card, and to what awaits review. Safe to repeat after a failure. */
  async add(place: TurnPlace, isLive: boolean, found: Omit<Finding, 'turn'>): Promise<void> {
    const { turnId, conversationId, folder } = place;
    const steps = await this.unreviewed.withoutStashing(folder, found.steps);
    if (steps.length + found.remarks.length === 0) return;
    const blank = {
      ...place,
      state: isLive ? 'live' : 'done',
      changes: [],
      leftOut: [],
      remarks: [],
    } as const;
    const earlier: TurnRecord = this.store.get(turnId) ?? blank;
    const restorable = steps.filter(({ unrestorable }) => !unrestorable);
    // A background command has outlasted its turn's undo, so its card is closed.
    if (earlier.state === 'undone' || earlier.state === 'expired')
      return this.unreviewed.add(folder, restorable, conversationId);

    const { changes, touched } = await this.composed(earlier.changes, steps);
    const turn = {
      ...earlier,
      changes,
      leftOut: [...new Set([...earlier.leftOut, ...found.leftOut])],
      remarks: [...new Set([...earlier.remarks, ...found.remarks])].slice(0, MAX_REMARKS),
    };
    const diffs = toFileDiffs(changes);
    const sources = sourcesOf(diffs);
    const summary = await summarize(turn, diffs, this.contents);
    await this.unreviewed.add(folder, restorable, conversationId, () => {
      this.store.save(turn, summary);
      for (const [path, change] of touched) {
        const awaitsReview = this.records.store.get(joinRelative(folder, path)) !== undefined;
        if (change && isFile(change) && !change.unrestorable && awaitsReview)
          this.records.store.putReview(joinRelative(folder, path), {
            turnId,
            state: 'unreviewed',
            change: { ...change, source: sources.get(path) },
          });
        else this.records.store.setReview(joinRelative(folder, path), turnId, undefined);
      }
    });
    this.announce(conversationId, turnId);
  }

  /** A card must never suggest that a turn changed nothing when we merely could not look. */
  addFailure(place: TurnPlace, isLive: boolean, error: unknown): Promise<void> {
    const remark = `Some changes of this turn could not be read, so they cannot be undone: ${messageOf(error)}`;
    return this.add(place, isLive, { steps: [], remarks: [remark], leftOut: [] });
  }

  finish({ turnId, conversationId }: TurnPlace): void {
    this.store.finish(turnId);
    this.announce(conversationId, turnId);
  }

  private foldersOf({ folder, startedAt }: TurnPlace): string[] {
    return [folder, this.appliedTo(folder, startedAt) ?? []].flat();
  }

  private unexpired(turnId: string): TurnRecord {
    const turn = this.store.get(turnId);
    if (!turn || turn.state === 'expired') throw new Error('The content of that turn is no longer kept.');
    return turn;
  }

  private async composed(
    earlier: readonly TurnChange[],
    steps: readonly TurnChange[],
  ): Promise<{ changes: TurnChange[]; touched: Map<string, TurnChange | undefined> }> {
    const all = new Map<string, TurnChange | undefined>(earlier.map((change) => [change.path, change]));
    const touched = await compose(steps, (path) => all.get(path), this.contents);
    const changes = [...new Map([...all, ...touched]).values()].filter((change) => change !== undefined);
    return { changes: changes.sort(byPath), touched };
  }
}

/** What each renamed file held at its old path. */
function sourcesOf(diffs: readonly FileDiff[]): Map<string, Entry | undefined> {
  return new Map(diffs.flatMap(({ path, from, before }) => (from ? [[path, before]] : [])));
}
