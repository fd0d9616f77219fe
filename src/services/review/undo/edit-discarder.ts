import { ancestorPaths, joinRelative } from '../../platform/files/paths';
import { hunkTouches, type Hunk } from '../diff/lines';
import { entryFor, sameEntry, type ContentStore, type FileContent } from '../files/content';
import type { FolderView } from '../files/folder-view';
import type { UnsavedBuffers } from '../files/unsaved-buffers';
import type { TurnChange } from '../store/turn-store';
import { PendingFileDiff } from '../unreviewed/pending-file-diff';
import type { ReviewEntry, ReviewRecords } from '../unreviewed/review-records';
import type { LineRange, UnreviewedEdits } from '../unreviewed/unreviewed-edits';
import { undoRequests, type WriteRequest } from '../write/plan-changes';
import { checkDoubts, type Consent, type UndoResult } from './undo-result';
import type { UndoWriter } from './undo-writer';

/** Undoes unreviewed edits by file or by hunk, removing only Codex's lines. Paths are absolute. */
export class EditDiscarder {
  constructor(
    private readonly unreviewed: UnreviewedEdits,
    private readonly records: ReviewRecords,
    private readonly writer: UndoWriter,
    private readonly contents: ContentStore,
    private readonly buffers: UnsavedBuffers,
  ) {}

  /** All or nothing, so the files must belong to one conversation folder. */
  async files(paths: readonly string[], consent: Consent = {}): Promise<UndoResult> {
    const files = await this.unreviewed.files(paths);
    const folder = files[0]?.file.folder;
    if (folder === undefined) throw new Error('Codex has no unreviewed edits there.');
    if (files.some(({ file }) => file.folder !== folder))
      throw new Error('Undo the files of one folder at a time.');
    const view = await this.records.folderView(folder);
    const { expired = [], kept: available = [] } = Object.groupBy(files, ({ file }) =>
      file.expired ? 'expired' : 'kept',
    );
    const all: TurnChange[] = [];
    for (const entry of available) all.push(...(await this.codexChanges(entry, view)));
    const { question, changes } = checkDoubts(all, consent);
    if (question) return question;

    const ancestors = new Set(changes.flatMap(({ path }) => ancestorPaths(path)));
    const parents = this.unreviewed.folderRecords(folder).filter(({ path }) => ancestors.has(path));
    const conversationIds = [...new Set(files.map(({ file }) => file.conversationId))];
    const subject = { conversationIds, turnIds: [], notifyCodex: true };
    const requests = await this.keepUnsaved(folder, undoRequests([...parents, ...changes]));
    const outcome = await this.writer.undo(folder, requests, subject, consent);
    if (outcome.status !== 'done') return outcome;
    return { ...outcome, skipped: expired.map(({ file }) => file.path) };
  }

  /** Undoes the hunks that touch `range`, which refers to the editor's unsaved text if there is any. */
  async hunks(path: string, range: LineRange, consent: Consent = {}): Promise<UndoResult> {
    const diff = await this.unreviewed.pendingDiff(path);
    if (!diff?.hunks.length || diff.current?.kind !== 'file') return this.files([path], consent);
    const stays = (hunk: Hunk): boolean => !hunkTouches(hunk, range.start, range.end);
    if (diff.hunks.every(stays)) throw new Error('Codex has no unreviewed edit on that line.');
    return this.writeWithout(diff, { ...diff.current, bytes: diff.bytesWithHunks(stays) }, consent);
  }

  /** Replaces the file with `without`, which is its current content without some of Codex's hunks. */
  async writeWithout(
    { record, current }: PendingFileDiff,
    without: FileContent,
    consent: Consent,
  ): Promise<UndoResult> {
    const { question } = checkDoubts([record], consent);
    if (question) return question;
    const [before, after] = await Promise.all([this.contents.store(current), this.contents.store(without)]);
    const subject = { conversationIds: [record.conversationId], turnIds: [], notifyCodex: true };
    return this.writer.undo(record.folder, [{ path: record.path, before, after }], subject, consent);
  }

  /** A line that the user has edited is theirs and must survive the undo, even if it is not saved yet. */
  private async keepUnsaved(folder: string, requests: readonly WriteRequest[]): Promise<WriteRequest[]> {
    const result: WriteRequest[] = [];
    for (const request of requests) {
      const path = joinRelative(folder, request.path);
      const { original, current, isMixed } =
        ((await this.buffers.read(path)) && (await this.unreviewed.pendingDiff(path))) ?? {};
      if (original?.kind !== 'file' || current?.kind !== 'file' || isMixed || !request.after) {
        result.push(request);
        continue;
      }
      const [before, after] = await Promise.all(
        [current, original].map((text) => this.contents.store({ ...text, mode: 0 })),
      );
      result.push({ ...request, unsaved: { path: request.path, before, after } });
    }
    return result;
  }

  private async codexChanges({ file, source }: ReviewEntry, view: FolderView): Promise<TurnChange[]> {
    const current = await view.read(file.path).catch(() => null);
    const isEdited = current !== null && !sameEntry(entryFor(current), file.after);
    const diff = isEdited ? await PendingFileDiff.create(file, current, this.contents) : undefined;
    const { path, from, doubt } = file;
    const [before, after] =
      diff && !diff.isMixed
        ? [await this.contents.store(diff.original), await this.contents.store(diff.current)]
        : [file.before, file.after];
    if (!source) return [{ path, before, after, doubt }];
    const deletion = { path: source.path, before, doubt };
    return [deletion, { path, from, after, doubt }];
  }
}
