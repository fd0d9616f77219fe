import { ancestorsOf } from '../paths';
import type { Buffers } from './buffers';
import type { Contents } from './content';
import { touches, type Hunk } from './lines';
import { reverse, type Wish } from './plan';
import type { Consent, Outcome, Undo } from './undo';
import type { LineRange, Unreviewed } from './unreviewed';

/** Undoes unreviewed edits by file or by hunk. Paths are absolute. */
export class Discard {
  constructor(
    private readonly unreviewed: Unreviewed,
    private readonly undo: Undo,
    private readonly contents: Contents,
    private readonly buffers: Buffers,
  ) {}

  /** All or nothing, so the files must belong to one conversation folder. */
  async files(paths: readonly string[], consent: Consent = {}): Promise<Outcome> {
    const records = await this.unreviewed.records(paths);
    const folder = records[0]?.folder;
    if (folder === undefined) throw new Error('Codex has no unreviewed edits there.');
    if (records.some((record) => record.folder !== folder))
      throw new Error('Undo the files of one folder at a time.');
    const above = new Set(records.flatMap(({ path }) => ancestorsOf(path)));
    const parents = this.unreviewed.folderRecords(folder).filter(({ path }) => above.has(path));
    const conversationIds = [...new Set(records.map(({ conversationId }) => conversationId))];
    return this.undo.write(
      folder,
      [...parents, ...records].map(reverse),
      { conversationIds, turnIds: [], tellCodex: true },
      consent,
    );
  }

  /**
   * Undoes the hunks that touch `range`, as the user sees them: with any edit of their own in those lines.
   * In an editor with unsaved text only that text changes, and the editor's own undo brings it back.
   */
  async hunks(path: string, range: LineRange, consent: Consent = {}): Promise<Outcome> {
    const standing = await this.unreviewed.standing(path);
    if (!standing?.hunks.length || standing.current?.kind !== 'file') return this.files([path], consent);
    const { record, current } = standing;
    const stays = (hunk: Hunk): boolean => !touches(hunk, range.start, range.end);
    if (standing.hunks.every(stays)) throw new Error('Codex has no unreviewed edit on that line.');
    const bytes = standing.bytesWith(stays);

    if (await this.buffers.read(path)) {
      await this.buffers.replace(path, bytes);
      return { status: 'done', files: [record.path], skipped: [] };
    }
    const [before, after] = await Promise.all([
      this.contents.store(current),
      this.contents.store({ ...current, bytes }),
    ]);
    const wish: Wish = { path: record.path, before, after };
    return this.undo.write(
      record.folder,
      [wish],
      { conversationIds: [record.conversationId], turnIds: [], tellCodex: true },
      consent,
    );
  }
}
