import type { UnreviewedRecord } from '../store/unreviewed-store';
import { linesOf, mergeContent, sameContent, type Content, type Contents } from './content';
import { applyHunks, diffHunks, toBytes, touches, type Hunk } from './lines';

/**
 * A file as it is now, beside what it would be without Codex's unreviewed edits. A record holds only Codex's
 * part. Whatever else has happened to the file is merged into `original`, so it never shows as Codex's.
 */
export class Standing {
  private constructor(
    readonly record: UnreviewedRecord,
    readonly original: Content,
    readonly current: Content,
    /** The user has edited lines that Codex wrote. */
    readonly entangled: boolean,
  ) {}

  static async of(record: UnreviewedRecord, current: Content, contents: Contents): Promise<Standing> {
    const [before, after] = await Promise.all([contents.load(record.before), contents.load(record.after)]);
    const { content, conflict } = mergeContent(after, current, before);
    return new Standing(record, content, current, conflict || (record.entangled ?? false));
  }

  /** Empty unless both sides are text. */
  get hunks(): readonly Hunk[] {
    const [original, current] = [linesOf(this.original), linesOf(this.current)];
    return original && current ? diffHunks(original, current) : [];
  }

  /** Nothing is left to review, because the user took the edits out or deleted the file. */
  get isSettled(): boolean {
    return sameContent(this.original, this.current) || (this.record.after !== undefined && !this.current);
  }

  /** The original with some of the hunks applied. For text only. */
  bytesWith(isChosen: (hunk: Hunk) => boolean): Buffer {
    return toBytes(
      applyHunks(linesOf(this.original) ?? [], linesOf(this.current) ?? [], this.hunks.filter(isChosen)),
    );
  }

  /** A file that has no hunks is kept whole. */
  keeping(isKept: (hunk: Hunk) => boolean): Standing {
    if (this.original?.kind !== 'file' || this.hunks.length === 0) return this.from(this.current);
    return this.from({ ...this.original, bytes: this.bytesWith(isKept) });
  }

  /** Keeps the hunks that went into a commit, whose version of the file is `committed`. */
  keepingCommitted(committed: Content): Standing {
    if (sameContent(committed, this.current)) return this.from(this.current);
    const [committedLines, currentLines] = [linesOf(committed), linesOf(this.current)];
    if (!committedLines || !currentLines) return this;
    // A file that was new is in the commit now, so what is left to review is what the commit lacks.
    if (!linesOf(this.original)) return this.from(committed);
    const uncommitted = diffHunks(committedLines, currentLines);
    if (this.hunks.length === 0) return this;
    return this.keeping(
      (hunk) => !uncommitted.some(({ newStart, newEnd }) => touches(hunk, newStart, newEnd)),
    );
  }

  /** After an undo wrote `content`. Taking back edits that were kept leaves nothing new to review. */
  undoneTo(content: Content): Standing {
    return new Standing(
      this.record,
      mergeContent(this.current, content, this.original).content,
      content,
      this.entangled,
    );
  }

  /** Returns nothing when there is no difference left to record. */
  async toRecord(contents: Contents): Promise<UnreviewedRecord | undefined> {
    if (sameContent(this.original, this.current)) return undefined;
    const [before, after] = await Promise.all([contents.store(this.original), contents.store(this.current)]);
    return { ...this.record, before, after, entangled: this.entangled || undefined };
  }

  private from(original: Content): Standing {
    return new Standing(this.record, original, this.current, this.entangled);
  }
}
