import { joinRelative } from '../../platform/files/paths';
import type { FileDiff } from '../changes/file-diffs';
import { entryFor, sameEntry, type ContentStore } from '../files/content';
import type { TurnRecord } from '../store/turn-store';
import { recordPath } from '../store/unreviewed-store';
import { PendingFileDiff } from './pending-file-diff';
import type { RecordUpdate, ReviewEntry, ReviewRecords } from './review-records';

/** Keeps whole files, or one turn's part of them. Edits that are currently absent from a file stay unreviewed. */
export class EditKeeper {
  constructor(
    private readonly records: ReviewRecords,
    private readonly contents: ContentStore,
  ) {}

  async files(files: readonly ReviewEntry[]): Promise<void> {
    const updates: RecordUpdate[] = [];
    for (const [folder, group] of Map.groupBy(files, ({ file }) => file.folder)) {
      const view = await this.records.folderView(folder);
      for (const entry of group) {
        const { file, record, source } = entry;
        const current = await view.read(file.path).catch(() => null);
        if (current === null || sameEntry(entryFor(current), file.after)) {
          for (const read of [record, source]) if (read) updates.push({ read, verdict: 'kept' });
        } else {
          const diff = await PendingFileDiff.create(file, current, this.contents);
          updates.push(...(await this.records.updatesFor(entry, diff.keepAll(), 'kept')));
        }
      }
    }
    await this.records.save(updates);
  }

  async keepTurn({ turnId, folder }: TurnRecord, files: readonly FileDiff[]): Promise<void> {
    const states = this.records.store.reviewStates(turnId, folder);
    const pending = files.filter(({ path }) => states.get(path) === 'unreviewed');
    const changes = new Map(pending.map((file) => [joinRelative(folder, file.path), file]));
    const isShared = ({ record }: ReviewEntry): boolean =>
      this.records.store
        .fileReviews(recordPath(record))
        .some((row) => row.turnId !== turnId && row.state === 'unreviewed');
    const { shared = [], own = [] } = Object.groupBy(this.records.at([...changes.keys()]), (file) =>
      isShared(file) ? 'shared' : 'own',
    );
    await this.files(own);
    for (const entry of shared) {
      const { before, after } = changes.get(recordPath(entry.record)) ?? {};
      const [old, written] = await this.contents.loadAll([before, after]);
      const diff = await this.records.pendingDiff(entry);
      await this.records.save(await this.records.updatesFor(entry, diff.keepChange(old, written), 'kept'));
    }
    // Mark the files as kept even where a later turn has replaced all of this turn's lines.
    this.records.setFileStates(turnId, folder, pending, 'kept', 'unreviewed');
  }
}
