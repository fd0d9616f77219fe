import { ancestorsOf, joinRelative } from '../platform/files/paths';
import type { TurnChange } from './turn-store';
import type { Buffers } from './buffers';
import { entryOf, sameEntry, type Contents } from './content';
import type { FolderView } from './disk';
import { touches, type Hunk } from './lines';
import { askAboutDoubt, type Consent, type Outcome } from './outcome';
import { undoing, type Wish } from './plan';
import type { Joined, ReviewRecords } from './review-records';
import { Standing } from './standing';
import type { UndoWriter } from './undo-writer';
import type { LineRange, Unreviewed } from './unreviewed';

/** Undoes unreviewed edits by file or by hunk, removing only Codex's lines. Paths are absolute. */
export class Discard {
  constructor(
    private readonly unreviewed: Unreviewed,
    private readonly records: ReviewRecords,
    private readonly writer: UndoWriter,
    private readonly contents: Contents,
    private readonly buffers: Buffers,
  ) {}

  /** All or nothing, so the files must belong to one conversation folder. */
  async files(paths: readonly string[], consent: Consent = {}): Promise<Outcome> {
    const files = await this.unreviewed.files(paths);
    const folder = files[0]?.file.folder;
    if (folder === undefined) throw new Error('Codex has no unreviewed edits there.');
    if (files.some(({ file }) => file.folder !== folder))
      throw new Error('Undo the files of one folder at a time.');
    const view = await this.records.viewOf(folder);
    const { expired = [], kept = [] } = Object.groupBy(files, ({ file }) =>
      file.expired ? 'expired' : 'kept',
    );
    const all: TurnChange[] = [];
    for (const joined of kept) all.push(...(await this.changesOf(joined, view)));
    const { question, changes } = askAboutDoubt(all, consent);
    if (question) return question;

    const above = new Set(changes.flatMap(({ path }) => ancestorsOf(path)));
    const parents = this.unreviewed.folderRecords(folder).filter(({ path }) => above.has(path));
    const conversationIds = [...new Set(files.map(({ file }) => file.conversationId))];
    const subject = { conversationIds, turnIds: [], tellCodex: true };
    const wishes = await this.sparingUnsaved(folder, undoing([...parents, ...changes]));
    const outcome = await this.writer.undo(folder, wishes, subject, consent);
    return outcome.status === 'done'
      ? { ...outcome, skipped: expired.map(({ file }) => file.path) }
      : outcome;
  }

  /** Undoes the hunks that touch `range`, which refers to the editor's unsaved text if there is any. */
  async hunks(path: string, range: LineRange, consent: Consent = {}): Promise<Outcome> {
    const standing = await this.unreviewed.standing(path);
    if (!standing?.hunks.length || standing.current?.kind !== 'file') return this.files([path], consent);
    const { record, current } = standing;
    const stays = (hunk: Hunk): boolean => !touches(hunk, range.start, range.end);
    if (standing.hunks.every(stays)) throw new Error('Codex has no unreviewed edit on that line.');
    const { question } = askAboutDoubt([record], consent);
    if (question) return question;

    const [before, after] = await Promise.all([
      this.contents.store(current),
      this.contents.store({ ...current, bytes: standing.bytesWith(stays) }),
    ]);
    const subject = { conversationIds: [record.conversationId], turnIds: [], tellCodex: true };
    return this.writer.undo(record.folder, [{ path: record.path, before, after }], subject, consent);
  }

  /** A line that the user has edited is theirs and must survive the undo, even if it is not saved yet. */
  private async sparingUnsaved(folder: string, wishes: readonly Wish[]): Promise<Wish[]> {
    const result: Wish[] = [];
    for (const wish of wishes) {
      const path = joinRelative(folder, wish.path);
      const { original, current, isMixed } =
        ((await this.buffers.read(path)) && (await this.unreviewed.standing(path))) ?? {};
      if (original?.kind !== 'file' || current?.kind !== 'file' || isMixed || !wish.after) {
        result.push(wish);
        continue;
      }
      const [before, after] = await Promise.all(
        [current, original].map((text) => this.contents.store({ ...text, mode: 0 })),
      );
      result.push({ ...wish, unsaved: { path: wish.path, before, after } });
    }
    return result;
  }

  private async changesOf({ file, source }: Joined, view: FolderView): Promise<TurnChange[]> {
    const current = await view.read(file.path).catch(() => null);
    const isEdited = current !== null && !sameEntry(entryOf(current), file.after);
    const standing = isEdited ? await Standing.of(file, current, this.contents) : undefined;
    const { path, from, doubt } = file;
    const [before, after] =
      standing && !standing.isMixed
        ? [await this.contents.store(standing.original), await this.contents.store(standing.current)]
        : [file.before, file.after];
    return source
      ? [
          { path: source.path, before, doubt },
          { path, from, after, doubt },
        ]
      : [{ path, before, after, doubt }];
  }
}
