import type { FileReview } from '../../../shared/review';
import { joinRelative, pathWithin } from '../../platform/files/paths';
import type { SnapshotChange } from '../../snapshots';
import { DOUBTS } from '../changes/card-notes';
import { composeChanges } from '../changes/compose-changes';
import { toFileDiffs } from '../changes/file-diffs';
import { markRenames } from '../changes/mark-renames';
import { blobId, sameContent, sameEntry, type ContentStore } from '../files/content';
import type { GitHistory } from '../files/git-history';
import { isCoveredBy, lineDelta, loadLineDelta } from '../files/line-counts';
import { splitChange } from '../files/split-change';
import type { TurnChange } from '../store/turn-store';
import { recordPath, type UnreviewedRecord } from '../store/unreviewed-store';
import type { AppliedEditFilter } from './applied-edit-filter';
import { groupByRepository } from './group-by-repository';
import { PendingFileDiff } from './pending-file-diff';
import type { RecordUpdate, ReviewEntry, ReviewRecords } from './review-records';

/** Brings the records of unreviewed edits up to date with what Codex, an undo or a redo has written. */
export class WriteFollower {
  constructor(
    private readonly records: ReviewRecords,
    private readonly contents: ContentStore,
    private readonly git: GitHistory,
    private readonly applied: AppliedEditFilter,
  ) {}

  async add(
    folder: string,
    steps: readonly TurnChange[],
    conversationId: string,
    alongside?: () => void,
  ): Promise<void> {
    const { store } = this.records;
    const isApplied = this.applied.forFolder(folder);
    const earlierAt = (path: string): UnreviewedRecord | undefined => {
      const record = store.get(joinRelative(folder, path));
      return !record || record.expired || isApplied(record) ? undefined : { ...record, path };
    };
    const composed = await composeChanges(steps, earlierAt, this.contents);
    const records: UnreviewedRecord[] = [];
    const left = [...composed.values()].flatMap((change) => (change ? { ...change, folder } : []));
    for (const [root, changes] of groupByRepository(left)) {
      const head = (await this.git.mark(root))?.head;
      for (const { path, from, doubt, before, after } of changes)
        records.push({ folder, path, from, doubt, before, after, conversationId, head, at: Date.now() });
    }
    // Codex may remove earlier edits and restore them, as with a stash. That is not a review decision.
    const states: [string, string, FileReview][] = [];
    for (const left of records) {
      if (!store.fileReviews(recordPath(left)).some(({ state }) => state === 'absent')) continue;
      for (const row of await this.records.statesAfter(recordPath(left), { verdict: 'moved', left }))
        states.push([recordPath(left), ...row]);
    }
    const turnIds = new Set(states.map(([, turnId]) => turnId));
    store.atomically(() => {
      for (const state of states) store.setReview(...state);
      for (const record of records) store.put(record);
      const gone = [...composed].flatMap(([path, change]) => (change ? [] : joinRelative(folder, path)));
      for (const path of gone) {
        store.delete(path);
        for (const turnId of store.closeReviews(path, 'absent')) turnIds.add(turnId);
      }
      alongside?.();
    });
    this.records.notify(turnIds);
  }

  /** Drops the doubtful steps that only remove or restore unreviewed edits, as the user's `git stash` does. */
  async dropStashSteps(folder: string, steps: readonly TurnChange[]): Promise<TurnChange[]> {
    const left: TurnChange[] = [];
    for (const step of steps) {
      const record = step.doubt ? this.records.store.get(joinRelative(folder, step.path)) : undefined;
      const isComparable = record && !record.doubt && !record.expired;
      const sides = isComparable ? [record.before, record.after, step.before, step.after] : [];
      const [before, after, ...ends] = await this.contents.loadAll(sides);
      const [start, end] = ends.map((content) => splitChange(before, after, content));
      if (!start || !end || start.isEdited || end.isEdited || !sameContent(start.without, end.without))
        left.push(step);
    }
    return left;
  }

  async followUndo(
    folder: string,
    all: readonly SnapshotChange[],
    conversationId: string,
  ): Promise<TurnChange[]> {
    const updates: RecordUpdate[] = [];
    const earlier = await this.followMovesBack(folder, all);
    const moved = new Set(earlier.flatMap(({ path, from }) => [path, from]));
    const rest = all.filter(({ path }) => !moved.has(path));
    const records = new Map(
      rest.map(({ path }) => [path, this.records.store.get(joinRelative(folder, path))]),
    );
    const { restored = [], changes = [] } = Object.groupBy(rest, (change) =>
      !records.get(change.path) && this.restoresTurnChange(folder, change) ? 'restored' : 'changes',
    );
    if (restored.length > 0)
      await this.add(folder, await markRenames(restored, this.contents), conversationId);
    const written = new Map(changes.map((change) => [change.path, change]));
    const entries = [...records.values()].flatMap((record) => (record ? this.records.toEntry(record) : []));
    const sources = new Set(entries.map(({ source }) => source && recordPath(source)));
    for (const { path, before } of changes)
      if (!records.get(path)) earlier.push({ path, before, after: before });

    for (const entry of entries.filter(({ record }) => !sources.has(recordPath(record)))) {
      const { file, record, source } = entry;
      const { path, before, after } = written.get(
        record.folder === folder ? record.path : (pathWithin(folder, recordPath(record)) ?? ''),
      ) as SnapshotChange;
      const back = after ? undefined : source && written.get(source.path);
      if (!source && !file.doubt && sameEntry(file.after, before) && sameEntry(file.before, after)) {
        updates.push({ read: record, verdict: 'undone' });
        continue;
      }
      const diff = await PendingFileDiff.create(file, await this.contents.load(before), this.contents);
      const original = source ? undefined : await this.contents.store(diff.original, file.before);
      if (!source || back)
        earlier.push({ path, before: original, after: before, from: file.from, doubt: file.doubt });
      const undone = diff.afterUndo(await this.contents.load(back?.after ?? after), back && source?.path);
      const doubt = (await this.restoresUnknownLines(entry, diff, undone)) && { doubt: DOUBTS.restored };
      for (const update of await this.records.updatesFor(entry, undone, 'undone'))
        updates.push({ ...update, next: update.next && { ...update.next, ...doubt } });
    }
    await this.records.save(updates);
    return earlier;
  }

  /** Whether the change restores a turn's unreviewed change that a later turn had fully reverted. */
  private restoresTurnChange(folder: string, { path, before, after }: SnapshotChange): boolean {
    const rows = this.records.store.fileReviews(joinRelative(folder, path));
    const absent = rows.filter(({ state }) => state === 'absent');
    return absent.some(({ change }) => sameEntry(change.before, before) && sameEntry(change.after, after));
  }

  /** Moves the record of a file that an undo renamed to an earlier name from Codex. Returns the renames to redo. */
  private async followMovesBack(folder: string, changes: readonly SnapshotChange[]): Promise<TurnChange[]> {
    const recordAt = (path: string): UnreviewedRecord | undefined =>
      this.records.store.get(joinRelative(folder, path));
    const candidates = changes.filter(({ path, before, after }) =>
      after ? !before && !recordAt(path) : recordAt(path)?.from !== undefined,
    );
    const renames: TurnChange[] = [];
    for (const { path, from, before, after } of toFileDiffs(await markRenames(candidates, this.contents))) {
      const record = from === undefined ? undefined : recordAt(from);
      if (from === undefined || !record || blobId(record.before)) continue;
      const deletion = { path: from, before };
      await this.add(folder, [deletion, { path, from, after }], record.conversationId);
      renames.push({ path: from, from: path, after: before });
    }
    return renames;
  }

  /** An undo restores a file as its turn found it, which may include lines that no known turn wrote. */
  private async restoresUnknownLines(
    { record, source }: ReviewEntry,
    before: PendingFileDiff,
    after: PendingFileDiff,
  ): Promise<boolean> {
    const shown = lineDelta(after.original, after.current);
    const restored = [...lineDelta(before.current, after.current)]
      .map(([line, count]) => [line, Math.min(count, shown.get(line) ?? 0)] as const)
      .filter(([, count]) => count > 0);
    if (restored.length === 0) return false;
    const turnDeltas = [record, source ?? []]
      .flat()
      .flatMap((each) => this.records.store.fileReviews(recordPath(each)))
      .map(({ change }) =>
        loadLineDelta({ ...change, before: change.source ?? change.before }, this.contents),
      );
    return !isCoveredBy(new Map(restored), await Promise.all(turnDeltas));
  }

  async followRedo(
    folder: string,
    changes: readonly TurnChange[],
    earlier: readonly TurnChange[],
    conversationId: string,
  ): Promise<void> {
    const byPath = new Map(earlier.map((change) => [change.path, change]));
    const steps: TurnChange[] = [];
    for (const change of changes) {
      // Skip a change that a later turn also made: that record already has the user's earlier lines.
      const record = this.records.store.get(joinRelative(folder, change.path));
      if (record && !record.absentSince && !record.expired && sameEntry(record.after, change.after)) continue;
      const unreviewed = byPath.get(change.path);
      const sides = unreviewed && [unreviewed.before, unreviewed.after, change.after];
      const [before, after, current] = await this.contents.loadAll(sides ?? []);
      const start = sides
        ? await this.contents.store(splitChange(before, after, current).without, ...sides)
        : change.before;
      if (!sameEntry(start, change.after)) steps.push({ ...unreviewed, ...change, before: start });
    }
    await this.add(folder, steps, conversationId);
    const { store } = this.records;
    const states: [string, string, FileReview][] = [];
    for (const { path: within, after } of changes) {
      const path = joinRelative(folder, within);
      const current = byPath.has(within) ? { content: await this.contents.load(after) } : undefined;
      const reviewed = { verdict: 'redone', left: store.get(path), current } as const;
      for (const row of await this.records.statesAfter(path, reviewed)) states.push([path, ...row]);
    }
    store.atomically(() => states.forEach((state) => store.setReview(...state)));
    this.records.notify(new Set(states.map(([, turnId]) => turnId)));
  }
}
