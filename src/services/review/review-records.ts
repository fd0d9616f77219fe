import { realpath } from 'node:fs/promises';
import type { FileReview } from '../../shared/review';
import { Emitter } from '../platform/events';
import { isInside, joinRelative } from '../platform/files/paths';
import type { TurnChange } from './turn-store';
import { pathOf, type UnreviewedRecord, type UnreviewedStore } from './unreviewed-store';
import { pathsOfFile, type FileDiff } from './changed-files';
import { sourceOf } from './compose';
import type { Contents } from './content';
import { FolderView, yieldIfDue } from './disk';
import { reviewAfter, type Reviewed } from './file-review';
import { Standing } from './standing';

/** An unreviewed file. A rename is two records, seen as one. */
export interface Joined {
  /** The combined view. For a rename it has `from`, and the old path's content as `before`. */
  readonly file: UnreviewedRecord;
  readonly record: UnreviewedRecord;
  readonly source?: UnreviewedRecord;
}

/** A record as it was read, and its replacement. Without `next`, the record is deleted. */
export interface Update extends Omit<Reviewed, 'left'> {
  readonly read: UnreviewedRecord;
  readonly next?: UnreviewedRecord;
}

/** Reads and writes the records of unreviewed edits, and keeps the cards of their turns in step. */
export class ReviewRecords {
  private readonly reviewed = new Emitter<ReadonlySet<string>>();

  readonly onReviewed = this.reviewed.event;

  constructor(
    readonly store: UnreviewedStore,
    private readonly contents: Contents,
  ) {}

  within(folders: readonly string[]): UnreviewedRecord[] {
    const isWanted = (record: UnreviewedRecord): boolean =>
      folders.some((root) => root === record.folder || isInside(root, pathOf(record)));
    return this.store.all().filter(isWanted);
  }

  at(paths: readonly string[]): Joined[] {
    return paths.flatMap((path) => this.store.get(path) ?? []).map((record) => this.join(record));
  }

  /** With `unsaved`, that text counts as the file. */
  async standingOf({ file }: Joined, unsaved?: Buffer): Promise<Standing> {
    const onDisk = await (await this.viewOf(file.folder)).read(file.path);
    return Standing.of(
      file,
      unsaved && onDisk?.kind === 'file' ? { ...onDisk, bytes: unsaved } : onDisk,
      this.contents,
    );
  }

  join(record: UnreviewedRecord): Joined {
    const source = sourceOf(record, (path) => this.store.get(pathOf({ ...record, path })));
    if (!source || source.absentSince || record.absentSince)
      return { file: { ...record, from: undefined }, record };
    const file = { ...record, before: source.before, doubt: record.doubt ?? source.doubt };
    return { file: source.expired ? { ...file, expired: true } : file, record, source };
  }

  /** The updates that make the records match what is left to review in `diff`. */
  async updatesTo(
    { record, source }: Joined,
    standing: Standing,
    verdict: Update['verdict'],
  ): Promise<Update[]> {
    const left = await standing.toChange(this.contents);
    const current = { content: standing.current };
    const absentSince = standing.isAbsent ? (record.absentSince ?? Date.now()) : undefined;
    const base = (read: UnreviewedRecord, change: TurnChange): UnreviewedRecord => ({
      ...read,
      ...change,
      absentSince,
    });
    if (!source) return [{ read: record, next: left && base(record, left), verdict, current }];
    if (left?.from) {
      return [
        { read: source, next: { ...source, before: left.before }, verdict },
        { read: record, next: base(record, { ...left, before: undefined }), verdict },
      ];
    }
    return [source, record].map((read) => ({
      read,
      next: left?.path === read.path ? base(read, left) : undefined,
      verdict,
      current: read === record ? current : undefined,
    }));
  }

  /** Skips any record that another window has changed since it was read. */
  async save(given: readonly Update[]): Promise<void> {
    if (given.length === 0) return;
    const updates = await this.withContentWhereMixed(given);
    const states = new Map<Update, [turnId: string, state: FileReview][]>();
    for (const update of updates.filter((each) => !wholeVerdictOf(each))) {
      states.set(update, await this.statesAfter(pathOf(update.read), { ...update, left: update.next }));
      await yieldIfDue();
    }
    const turnIds = new Set<string>();
    this.store.atomically(() => {
      for (const update of updates.filter(({ read, next }) => this.store.replace(read, next))) {
        const [path, verdict] = [pathOf(update.read), wholeVerdictOf(update)];
        for (const turnId of verdict ? this.store.closeReviews(path, verdict) : []) turnIds.add(turnId);
        for (const [turnId, state] of states.get(update) ?? []) {
          this.store.setReview(path, turnId, state);
          turnIds.add(turnId);
        }
      }
    });
    this.announce(turnIds);
  }

  /** Loads the content where a record is not exactly one turn's change, so that each turn gets its own state. */
  private async withContentWhereMixed(updates: readonly Update[]): Promise<Update[]> {
    const mixed = updates.some(wholeVerdictOf) ? this.store.mixedPaths() : new Set();
    const result: Update[] = [];
    for (const update of updates) {
      const { read, verdict } = update;
      const isMixed = wholeVerdictOf(update) && !read.expired && mixed.has(pathOf(read));
      const entry = verdict === 'kept' ? read.after : read.before;
      result.push(isMixed ? { ...update, current: { content: await this.contents.load(entry) } } : update);
    }
    return result;
  }

  /** The new review state of the file for each turn, only where it differs from the stored one. */
  async statesAfter(path: string, reviewed: Reviewed): Promise<[turnId: string, state: FileReview][]> {
    const states: [string, FileReview][] = [];
    for (const row of this.store.reviewsOf(path)) {
      const state = await reviewAfter(row, reviewed, this.contents);
      if (state !== row.state) states.push([row.turnId, state]);
    }
    return states;
  }

  /** Sets the state of these files on a turn's card. With `ifState`, only where they have that state now. */
  decide(
    turnId: string,
    folder: string,
    files: readonly FileDiff[],
    state: FileReview,
    only?: FileReview,
  ): void {
    const { store } = this;
    const states = store.statesOf(turnId, folder);
    const paths = files.flatMap(pathsOfFile).filter((path) => !only || states.get(path) === only);
    store.atomically(() =>
      paths.forEach((path) => store.setReview(joinRelative(folder, path), turnId, state)),
    );
    this.announce(new Set([turnId]));
  }

  announce(turnIds: ReadonlySet<string>): void {
    if (turnIds.size > 0) this.reviewed.fire(turnIds);
  }

  async viewOf(folder: string): Promise<FolderView> {
    return new FolderView(await realpath(folder).catch(() => folder), this.contents.maxBytes);
  }
}

/** The verdict, if the file was kept or undone as a whole. It then applies to every turn's part of the file. */
function wholeVerdictOf({ verdict, next, current }: Update): FileReview | undefined {
  return !next && !current && (verdict === 'kept' || verdict === 'undone') ? verdict : undefined;
}
