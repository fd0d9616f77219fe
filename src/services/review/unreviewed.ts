import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import type { ChangedFile } from '../../shared/review';
import { Emitter } from '../events';
import type { GitFile } from '../git/raw-diff';
import { isInside } from '../paths';
import { Serial } from '../serial';
import type { Change } from '../snapshots/types';
import type { TurnChange } from '../store/turn-store';
import type { UnreviewedRecord, UnreviewedStore } from '../store/unreviewed-store';
import type { Buffers } from './buffers';
import { kindOfChange } from './changed-files';
import { blobOf, sameEntry, type Contents } from './content';
import { FolderView } from './disk';
import type { GitHistory } from './git-history';
import { touches } from './lines';
import { Standing } from './standing';

export type { Standing };

/** Lines of the file as it is now, counted from 0, with the end excluded. */
export interface LineRange {
  readonly start: number;
  readonly end: number;
}

export interface UnreviewedFile {
  /** Absolute. */
  readonly path: string;
  readonly folder: string;
  readonly conversationId: string;
  readonly change: ChangedFile['change'];
}

/** Codex's edits that nobody has kept or undone. */
export class Unreviewed {
  private readonly changed = new Emitter<'here' | 'elsewhere'>();
  private readonly serial = new Serial();
  /** Records whose file was last seen with this status, and needs no new look while it keeps it. */
  private seen = new Set<string>();

  readonly onChange = this.changed.event;

  constructor(
    private readonly store: UnreviewedStore,
    private readonly contents: Contents,
    private readonly git: GitHistory,
    private readonly buffers: Buffers,
  ) {}

  /** For a change that another window made. */
  invalidate(): void {
    this.changed.fire('elsewhere');
  }

  /** The files within `folders`. Those that were committed or changed back are dropped on the way. */
  list(folders: readonly string[]): Promise<UnreviewedFile[]> {
    return this.serial.run(async () => {
      const isWanted = ({ folder, path }: UnreviewedRecord): boolean =>
        folders.some((root) => isInside(root, join(folder, path)));
      const seen = new Set<string>();
      for (const [folder, records] of Map.groupBy(
        this.store.all().filter(isWanted),
        ({ folder }) => folder,
      )) {
        const view = await this.viewOf(folder);
        await this.dropSettled(await this.keepCommitted(records, view), view, seen);
      }
      this.seen = seen;
      return this.store.all().filter(isWanted).filter(isFile).map(toFile);
    });
  }

  /** The file that Git appends to with each commit or checkout in the folder, after which `list` may differ. */
  async gitLogOf(folder: string): Promise<string | undefined> {
    return (await this.git.mark(folder))?.log;
  }

  async headOf(folder: string): Promise<string | undefined> {
    return (await this.git.mark(folder))?.head;
  }

  /** The records of these files, once the user's latest commits have been counted. */
  async records(paths: readonly string[]): Promise<UnreviewedRecord[]> {
    const read = (): UnreviewedRecord[] => paths.flatMap((path) => this.store.get(path) ?? []);
    await this.list([...new Set(read().map(({ folder }) => folder))]);
    return read();
  }

  /** An editor's unsaved text counts as the file. */
  async standing(path: string): Promise<Standing | undefined> {
    const record = this.store.get(path);
    if (!record) return undefined;
    const onDisk = await (await this.viewOf(record.folder)).read(record.path);
    const unsaved = await this.buffers.read(path);
    const current = unsaved && onDisk?.kind === 'file' ? { ...onDisk, bytes: unsaved } : onDisk;
    return Standing.of(record, current, this.contents);
  }

  /** Folders that Codex made or removed, which go with the files in them. */
  folderRecords(folder: string): UnreviewedRecord[] {
    return this.store.all().filter((record) => record.folder === folder && !isFile(record));
  }

  keep(paths: readonly string[]): Promise<void> {
    return this.change(() => {
      for (const record of paths.map((path) => this.store.get(path)))
        if (record) this.store.replace(record, undefined);
    });
  }

  /** Keeps the hunks that touch `range`. A file that has no hunks is kept whole. */
  keepHunks(path: string, range: LineRange): Promise<void> {
    return this.change(async () => {
      const standing = await this.standing(path);
      if (standing) await this.save(standing.keeping((hunk) => touches(hunk, range.start, range.end)));
    });
  }

  /** Adds what a turn or a redo wrote. */
  add(folder: string, changes: readonly TurnChange[], conversationId: string, head?: string): Promise<void> {
    return this.change(async () => {
      for (const { path, before, after, entangled } of changes) {
        const earlier = this.store.get(join(folder, path));
        const rebased =
          earlier && (await Standing.of(earlier, await this.contents.load(before), this.contents));
        const original = rebased ? await this.contents.store(rebased.original) : before;
        const record = { folder, path, before: original, after, conversationId, head: earlier?.head ?? head };
        if (!sameEntry(original, after))
          this.store.put({ ...record, entangled: entangled || rebased?.entangled || undefined });
        else if (earlier) this.store.replace(earlier, undefined);
      }
    });
  }

  /** Follows what an undo wrote. */
  follow(folder: string, changes: readonly Change[]): Promise<void> {
    return this.change(async () => {
      for (const { path, before, after } of changes) {
        const record = this.store.get(join(folder, path));
        if (!record) continue;
        const standing = await Standing.of(record, await this.contents.load(before), this.contents);
        await this.save(standing.undoneTo(await this.contents.load(after)));
      }
    });
  }

  /** The user's commits keep the hunks that went into them. Returns the records that are left. */
  private async keepCommitted(
    records: readonly UnreviewedRecord[],
    view: FolderView,
  ): Promise<UnreviewedRecord[]> {
    const head = await this.headOf(view.root);
    for (const [since, group] of Map.groupBy(records, (record) => record.head)) {
      if (!head || since === head) continue;
      const commits = await this.git.diff(view.root, since, head);
      for (const record of group) {
        const version = commits.get(record.path)?.after;
        const next = version ? await this.afterCommit(record, version, view) : record;
        this.store.replace(record, next && { ...next, head });
      }
    }
    return records.flatMap(({ folder, path }) => this.store.get(join(folder, path)) ?? []);
  }

  private async afterCommit(
    record: UnreviewedRecord,
    version: GitFile,
    view: FolderView,
  ): Promise<UnreviewedRecord | undefined> {
    const current = await view.read(record.path).catch(() => undefined);
    const committed = await this.git.content(view.root, record.path, version, current);
    const standing = await Standing.of(record, current, this.contents);
    return standing.keepingCommitted(committed).toRecord(this.contents);
  }

  /** A folder's record goes with the last of its files. */
  private async dropSettled(
    records: readonly UnreviewedRecord[],
    view: FolderView,
    seen: Set<string>,
  ): Promise<void> {
    let filesLeft = 0;
    for (const record of records.filter(isFile)) {
      const stats = await view.stat(record.path);
      const key = JSON.stringify([record, stats?.ino, stats?.size, stats?.ctimeMs]);
      const current = this.seen.has(key) ? null : await view.read(record.path).catch(() => null);
      const isSettled = current !== null && (await Standing.of(record, current, this.contents)).isSettled;
      if (isSettled) this.store.replace(record, undefined);
      else filesLeft++;
      seen.add(key);
    }
    if (filesLeft === 0) for (const record of records) this.store.replace(record, undefined);
  }

  private async save(standing: Standing): Promise<void> {
    this.store.replace(standing.record, await standing.toRecord(this.contents));
  }

  private async viewOf(folder: string): Promise<FolderView> {
    return new FolderView(await realpath(folder).catch(() => folder), this.contents.maxBytes);
  }

  private async change(work: () => Promise<void> | void): Promise<void> {
    await this.serial.run(async () => work());
    this.changed.fire('here');
  }
}

function isFile({ before, after }: UnreviewedRecord): boolean {
  return (blobOf(before) ?? blobOf(after)) !== undefined;
}

function toFile(record: UnreviewedRecord): UnreviewedFile {
  const { folder, path, conversationId } = record;
  return { path: join(folder, path), folder, conversationId, change: kindOfChange(record) };
}
