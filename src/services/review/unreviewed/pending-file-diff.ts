import { isDeepStrictEqual } from 'node:util';
import { applyHunks, diffHunks, hunkTouches, toBytes, type Hunk } from '../diff/lines';
import {
  blobId,
  entryFor,
  mergeContent,
  sameContent,
  sameEntry,
  textLines,
  type ContentStore,
  type FileContent,
  type FsContent,
} from '../files/content';
import { lineDiff, splitChange } from '../files/split-change';
import type { TurnChange } from '../store/turn-store';
import type { UnreviewedRecord } from '../store/unreviewed-store';

const EMPTY: FileContent = { kind: 'file', bytes: Buffer.alloc(0), mode: 0 };

/**
 * The current file compared with what it would be without Codex's unreviewed edits. A record stores only Codex's
 * part. All other edits to the file are in `original` too, so they never show as Codex's.
 */
export class PendingFileDiff {
  private constructor(
    /** For a rename, `before` is what was at `from`. */
    readonly record: UnreviewedRecord,
    readonly original: FsContent,
    readonly current: FsContent,
    /** `current` plus the unreviewed edits that are currently absent from the file, as during a stash. */
    readonly complete: FsContent,
    /** Someone else changed the file too, and it is not text, so the two changes cannot be separated. */
    readonly isMixed = false,
  ) {}

  static async create(
    record: UnreviewedRecord,
    current: FsContent,
    contents: ContentStore,
  ): Promise<PendingFileDiff> {
    if (record.expired)
      return new PendingFileDiff(record, current, current, current, current !== undefined || !record.after);
    const before = await contents.load(record.before);
    const after = sameEntry(entryFor(current), record.after) ? current : await contents.load(record.after);
    const { without, complete, isEdited } = splitChange(before, after, current);
    // Absent edits count again only if they are back intact. Otherwise the user wrote something similar.
    if (record.absentSince && isEdited) return new PendingFileDiff(record, current, current, current);
    const hasLines = textLines(after) && textLines(current) && (!before || textLines(before));
    if (isEdited && after && current && !hasLines)
      return new PendingFileDiff(record, before, current, current, true);
    return new PendingFileDiff(record, without, current, complete);
  }

  /** Empty unless both sides are text. A new file has none until someone else writes in it. */
  get hunks(): readonly Hunk[] {
    const [original, current] = [textLines(this.original), textLines(this.current)];
    return original && current ? diffHunks(original, current) : [];
  }

  get isAbsent(): boolean {
    const isMoved = this.record.from !== undefined && this.current !== undefined;
    return sameContent(this.original, this.current) && !this.isMixed && !isMoved;
  }

  hasSameEditsAs(other: PendingFileDiff): boolean {
    const editsOf = ({ original, current }: PendingFileDiff): unknown => lineDiff(original ?? EMPTY, current);
    return isDeepStrictEqual(editsOf(this), editsOf(other));
  }

  /** The original with some of the hunks applied. For text only. */
  bytesWithHunks(isChosen: (hunk: Hunk) => boolean): Buffer {
    const [original = [], current = []] = [this.original, this.current].map(textLines);
    return toBytes(applyHunks(original, current, this.hunks.filter(isChosen)));
  }

  keepHunks(isKept: (hunk: Hunk) => boolean): PendingFileDiff {
    if (this.original?.kind !== 'file' || this.hunks.every(isKept)) return this.keepAll();
    return this.withOriginal({ ...this.original, bytes: this.bytesWithHunks(isKept) });
  }

  keepAll(): PendingFileDiff {
    const record = { ...this.record, from: undefined };
    return new PendingFileDiff(record, this.current, this.current, this.complete);
  }

  /** Repeats a keep made in another version of the file, such as unsaved text, that turned `seen` into `kept`. */
  keepAsIn(seen: PendingFileDiff, kept: PendingFileDiff): PendingFileDiff {
    const { content: original } = mergeContent(seen.original, kept.original, this.original);
    const left = new PendingFileDiff(kept.record, original, this.current, this.complete);
    // Lines that the user has rewritten in or beside a kept hunk are kept with it.
    const isPending = (hunk: Hunk): boolean => kept.hunks.some(({ newStart }) => newStart === hunk.newStart);
    const keptHunks = seen.hunks.filter((hunk) => !isPending(hunk));
    const rewritten = diffHunks(textLines(this.current) ?? [], textLines(seen.current) ?? []).filter((edit) =>
      keptHunks.some(({ newStart, newEnd }) => edit.newStart <= newEnd && newStart <= edit.newEnd),
    );
    const isRewritten = ({ newStart, newEnd }: Hunk): boolean =>
      rewritten.some(({ oldStart, oldEnd }) => oldStart <= newStart && newEnd <= oldEnd);
    return left.hunks.some(isRewritten) ? left.keepHunks(isRewritten) : left;
  }

  keepChange(before: FsContent, after: FsContent): PendingFileDiff {
    if (!this.original && !(textLines(before) && textLines(after))) return this.withOriginal(after);
    const { without } = splitChange(before, after, this.current);
    // In a file that an earlier turn added, only this turn's lines are kept.
    const empty = this.current?.kind === 'file' ? { ...this.current, bytes: EMPTY.bytes } : undefined;
    const { content } = mergeContent(without, this.original ?? empty, this.current);
    return this.withOriginal(!this.original && sameContent(content, empty) ? undefined : content);
  }

  /** Keeps the hunks that commits have brought in, which took the file from `parent` to `committed`. */
  keepCommitted(parent: FsContent, committed: FsContent): PendingFileDiff {
    const [parentLines = [], committedLines, currentLines] = [parent, committed, this.current].map(textLines);
    if (!committedLines || !currentLines || this.hunks.length === 0) {
      if (sameContent(committed, this.current)) return this.keepAll();
      // A file that was new is in the commit now, so what is left to review is what the commit lacks.
      return committedLines && currentLines && !this.original ? this.withOriginal(committed) : this;
    }
    const [added, uncommitted] = [parentLines, committedLines].map((lines) => diffHunks(lines, currentLines));
    const isIn = (hunk: Hunk, others: readonly Hunk[] = []): boolean =>
      others.some(({ newStart, newEnd }) => hunkTouches(hunk, newStart, newEnd));
    const isKept = (hunk: Hunk): boolean => isIn(hunk, added) && !isIn(hunk, uncommitted);
    return this.hunks.some(isKept) ? this.keepHunks(isKept) : this;
  }

  /** The diff after an undo wrote `content`. Undoing edits that were kept adds nothing to review. */
  afterUndo(content: FsContent, path = this.record.path): PendingFileDiff {
    const isRemoved = !content && !blobId(this.record.before);
    const follow = (side: FsContent): FsContent =>
      isRemoved ? undefined : mergeContent(this.current, content, side).content;
    const record = path === this.record.path ? this.record : { ...this.record, path, from: undefined };
    return new PendingFileDiff(record, follow(this.original), content, follow(this.complete));
  }

  async toChange(contents: ContentStore): Promise<TurnChange | undefined> {
    const { path, from, doubt, before, after } = this.record;
    if (sameContent(this.original, this.complete) && !(from && this.complete)) return undefined;
    return {
      path,
      from,
      doubt,
      before: await contents.store(this.original, before),
      after: await contents.store(this.complete, after),
    };
  }

  private withOriginal(original: FsContent): PendingFileDiff {
    return new PendingFileDiff(this.record, original, this.current, this.complete);
  }
}
