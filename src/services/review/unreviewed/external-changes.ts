import { lstatIfExists } from '../../platform/files/if-exists';
import { pathWithin } from '../../platform/files/paths';
import { affectsFile, toFileDiffs } from '../changes/file-diffs';
import type { Checkpoints } from '../checkpoints/checkpoints';
import { entryFor, sameEntry, type ContentStore } from '../files/content';
import { type FolderView } from '../files/folder-view';
import type { GitHistory } from '../files/git-history';
import { recordPath, type UnreviewedRecord } from '../store/unreviewed-store';
import { groupByRepository } from './group-by-repository';
import { PendingFileDiff } from './pending-file-diff';
import type { RecordUpdate, ReviewRecords } from './review-records';

/** Updates the records for changes made outside the review: commits, and edits that leave a file or come back. */
export class ExternalChanges {
  /** Keys of a record and its file's stats from the last check. A file with the same key is not read again. */
  private seen = new Set<string>();

  constructor(
    private readonly records: ReviewRecords,
    private readonly contents: ContentStore,
    private readonly git: GitHistory,
    private readonly checkpoints: Checkpoints,
  ) {}

  async keepCommitted(folders: readonly string[]): Promise<void> {
    for (const [root, records] of groupByRepository(this.records.within(folders).filter(affectsFile))) {
      const head = (await this.git.mark(root))?.head;
      const behind = records.filter((record) => record.head !== head);
      // Check `mayCommit` after reading HEAD: it is set before Codex commits, so no such commit is missed.
      if (!head || behind.length === 0 || this.checkpoints.nearby(root).some(({ mayCommit }) => mayCommit))
        continue;
      for (const [since, group] of Map.groupBy(behind, (record) => record.head))
        await this.records.save(await this.updatesForCommits(root, group, since, head));
    }
  }

  /** Call it after a command. Moves the records to the new HEAD, so that Codex's commits keep no hunks. */
  async skipCommits(folder: string): Promise<void> {
    const updates: RecordUpdate[] = [];
    for (const [root, records] of groupByRepository(this.records.within([folder]).filter(affectsFile))) {
      const head = (await this.git.mark(root))?.head;
      for (const read of records)
        if (read.head !== head && !read.absentSince)
          updates.push({ read, next: { ...read, head }, verdict: 'moved' });
    }
    await this.records.save(updates);
  }

  /** Records which files currently have none of their unreviewed edits, and which are renames. */
  async updateAbsence(folders: readonly string[]): Promise<void> {
    const seen = new Set<string>();
    for (const [folder, records] of Map.groupBy(this.records.within(folders), ({ folder }) => folder)) {
      const view = await this.records.folderView(folder);
      const isGone = !lstatIfExists(folder);
      const files = records.filter(affectsFile);
      const present = files.filter(({ absentSince }) => !absentSince);
      const sources = new Map(toFileDiffs(present).map(({ path, from }) => [path, from]));
      // Folder records are deleted once no file records are left.
      const updates =
        files.length > 0 ? [] : records.map((read): RecordUpdate => ({ read, verdict: 'moved' }));
      for (const read of files) {
        const stats = await view.stat(read.path);
        const key = JSON.stringify([read, isGone, stats?.ino, stats?.size, stats?.ctimeMs]);
        const isAbsent =
          isGone || (this.seen.has(key) ? read.absentSince !== undefined : await this.lacksEdits(read, view));
        const next = {
          ...read,
          from: sources.get(read.path) ?? read.from,
          absentSince: isAbsent ? (read.absentSince ?? Date.now()) : undefined,
        };
        if (next.absentSince !== read.absentSince || next.from !== read.from)
          updates.push({ read, next, verdict: 'moved' });
        seen.add(key);
      }
      await this.records.save(updates);
    }
    this.seen = seen;
  }

  private async lacksEdits(record: UnreviewedRecord, view: FolderView): Promise<boolean> {
    const current = await view.read(record.path).catch(() => null);
    if (current === null || sameEntry(entryFor(current), record.after)) return false;
    return (await PendingFileDiff.create({ ...record, from: undefined }, current, this.contents)).isAbsent;
  }

  private async updatesForCommits(
    root: string,
    records: readonly UnreviewedRecord[],
    since: string | undefined,
    head: string,
  ): Promise<RecordUpdate[]> {
    const commits = await this.git.diff(root, since, head);
    const view = await this.records.folderView(root);
    const updates: RecordUpdate[] = [];
    const files = records.map((record) => this.records.toEntry(record));
    const sources = new Set(files.flatMap(({ source }) => (source ? recordPath(source) : [])));
    for (const entry of files.filter(({ record }) => !sources.has(recordPath(record)))) {
      const path = pathWithin(root, recordPath(entry.record)) ?? '';
      const versions = commits.get(path);
      if (!versions) {
        for (const read of [entry.record, entry.source])
          if (read) updates.push({ read, next: { ...read, head }, verdict: 'moved' });
        continue;
      }
      const current = await view.read(path).catch(() => undefined);
      const diff = await PendingFileDiff.create(entry.file, current, this.contents);
      // The edits are absent, as on another branch, so these commits say nothing about them.
      if (diff.isAbsent) {
        const read = entry.record;
        if (!read.absentSince)
          updates.push({ read, next: { ...read, absentSince: Date.now() }, verdict: 'moved' });
        continue;
      }
      const committed = await this.git.content(root, path, versions.after, current);
      const parent = await this.git.content(root, path, versions.before, diff.original);
      const after = await this.records.updatesFor(entry, diff.keepCommitted(parent, committed), 'kept');
      updates.push(...after.map((update) => ({ ...update, next: update.next && { ...update.next, head } })));
    }
    return updates;
  }
}
