import {
  chmodSync,
  closeSync,
  fchmodSync,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmdirSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { realpath } from 'node:fs/promises';
import { basename, dirname, join, sep } from 'node:path';
import { removePath, retryWhileLocked } from '../../platform/files/file-locks';
import { lstatIfExists } from '../../platform/files/if-exists';
import { ancestorPaths, byPath, joinRelative } from '../../platform/files/paths';
import { yieldIfDue } from '../../platform/files/yield-if-due';
import type { SnapshotChange, SnapshotEntry } from '../../snapshots';
import { blobId, entryFor, sameEntry, type ContentStore, type FsContent } from '../files/content';
import { FolderView, permissionsOf, readContentSync } from '../files/folder-view';
import { finishCaseRenames, interimPath } from './case-renames';
import { NEW_FOLDER_MODE, reverseChange } from './plan-changes';

const OWNER_ALL = 0o700;
const OWNER_WRITE = 0o200;
/** ext4 flushes a file that replaces another by a rename. With more files than this, that is too slow. */
const MAX_ATOMIC_REPLACES = 1000;

/** Writes planned changes into a folder, and rolls back a write that did not finish. */
export class ChangeWriter {
  /** The last folder that was verified to have no link in its path. */
  private checkedFolder?: string;

  constructor(
    private readonly root: string,
    /** Names the temporary files, so that another process can clear them away. */
    private readonly id: string,
    private readonly contents: ContentStore,
    private readonly plannedView?: FolderView,
  ) {}

  /**
   * `changes` are sorted by path. Throws at the first that fails, or whose file is no longer as planned.
   * Returns them with the permissions that the disk kept: Windows and exFAT keep few or none.
   */
  async write(changes: readonly SnapshotChange[]): Promise<SnapshotChange[]> {
    const view = new FolderView(this.root, this.contents.maxBytes);
    const renamed = foldersInPlaceOf(changes, view);
    // Folders stay writable while we work, and get their own permissions last.
    for (const { path, before } of changes) {
      if (before?.kind === 'folder') chmodSync(this.verifyPath(path, before), before.mode | OWNER_ALL);
    }
    for (const { path, before } of changes.filter(needsRemoval).reverse()) {
      const remove = before?.kind === 'folder' ? rmdirSync : unlinkSync;
      if (!renamed.has(path)) await this.change(path, before, remove);
      await this.yieldAndReset();
    }
    const modes = new Map<string, number>();
    for await (const [change, content] of this.contents.loadEach(changes, ({ after }) => after)) {
      await this.yieldAndReset();
      const { path } = change;
      const present = needsRemoval(change) ? undefined : change.before;
      if (content && content.kind !== 'folder')
        modes.set(path, await this.putFile(path, present, content, changes.length > MAX_ATOMIC_REPLACES));
      else if (content && !present) await this.putFolder(path);
    }
    for (const { path, after } of changes.toReversed()) {
      if (after?.kind !== 'folder') continue;
      const absolute = this.verifyPath(path, after);
      chmodSync(absolute, after.mode);
      modes.set(path, permissionsOf(lstatSync(absolute)));
    }
    return changes.map((change) => withMode(change, modes.get(change.path)));
  }

  /** Safe to call after any part of a `write`, and to repeat. Skips files that someone else has changed since. */
  async rollBack(changes: readonly SnapshotChange[]): Promise<void> {
    await finishCaseRenames(new FolderView(this.root, this.contents.maxBytes), changes, this.id);
    const temporaries = await this.temporaryFiles(changes);
    const view = new FolderView(this.root, this.contents.maxBytes);
    const renamed = foldersInPlaceOf(changes.map(reverseChange), view);
    const reverts = new Map<string, SnapshotChange>();
    for (const change of changes.toReversed()) {
      const current = await retryWhileLocked(change.path, () => view.read(change.path));
      const original = reverseChange(change);
      if (current?.kind === 'folder') {
        const isOurs = change.before?.kind === 'folder' || change.after?.kind === 'folder';
        const emptied = [...view.names(change.path)].every(
          (name) =>
            reverts.has(`${change.path}/${name}`) || temporaries.has(join(this.root, change.path, name)),
        );
        if (isOurs && (emptied || change.before?.kind === 'folder' || renamed.has(change.path)))
          reverts.set(change.path, { ...original, before: current });
      } else if (!current && (needsRemoval(change) || this.wasBeingReplaced(change, temporaries))) {
        reverts.set(change.path, { ...original, before: undefined });
      } else if (current) {
        const entry = entryFor(current);
        if (sameBytes(entry, change.after) && !sameEntry(entry, change.before))
          reverts.set(change.path, { ...original, before: entry });
      }
    }
    for (const temporary of temporaries) await removePath(temporary).catch(() => undefined);
    // A folder above them may have been moved or removed since the write stopped.
    for (const path of new Set([...reverts.keys()].flatMap(ancestorPaths)))
      if (!reverts.has(path) && !lstatIfExists(joinRelative(this.root, path)))
        reverts.set(path, { path, after: { kind: 'folder', mode: NEW_FOLDER_MODE } });
    await this.write([...reverts.values()].sort(byPath));
  }

  /** A folder that is there in another case is renamed, so that it keeps the files that no snapshot has. */
  private async putFolder(path: string): Promise<void> {
    const absolute = joinRelative(this.root, path);
    if (!lstatIfExists(absolute)?.isDirectory())
      return this.change(path, undefined, () => mkdirSync(absolute, OWNER_ALL));
    if (readdirSync(dirname(absolute)).includes(basename(absolute))) return;
    const interim = interimPath(absolute, this.id);
    await this.change(path, { kind: 'folder', mode: 0 }, () => renameSync(absolute, interim));
    await retryWhileLocked(path, () => renameSync(interim, absolute));
  }

  /** Writes a temporary file and renames it, so that the file is never partly written. Returns its permissions. */
  private async putFile(
    path: string,
    present: SnapshotEntry | undefined,
    content: Extract<FsContent, { bytes: Buffer }>,
    isBulk: boolean,
  ): Promise<number> {
    const absolute = await retryWhileLocked(path, () => this.verifyPath(path, present));
    const temporary = this.temporaryPath(absolute);
    const mode = createFile(temporary, content);
    // Windows removes a read-only file, but does not replace one.
    const isReadOnly =
      process.platform === 'win32' && present?.kind === 'file' && !(present.mode & OWNER_WRITE);
    const removesFirst = present && (isBulk || isReadOnly);
    if (removesFirst) await this.change(path, present, unlinkSync, absolute);
    await this.change(
      path,
      removesFirst ? undefined : present,
      () => renameSync(temporary, absolute),
      absolute,
    );
    return mode;
  }

  /** Runs `operation` on a path that holds `entry`. That is checked before each retry: the lock's owner may write. */
  private change(
    path: string,
    entry: SnapshotEntry | undefined,
    operation: (absolute: string) => void,
    verified?: string,
  ): Promise<void> {
    return retryWhileLocked(path, (isRetry) => {
      if (isRetry) this.checkedFolder = undefined;
      operation(verified && !isRetry ? verified : this.verifyPath(path, entry));
    });
  }

  /** Returns the absolute path. Throws if it leads through a link, or if its content is not `entry`. */
  private verifyPath(path: string, entry: SnapshotEntry | undefined): string {
    const absolute = joinRelative(this.root, path);
    const folder = dirname(absolute);
    if (folder !== this.checkedFolder && realpathSync.native(folder) !== folder)
      throw new Error(`${path} is inside a folder that is a symbolic link.`);
    this.checkedFolder = folder;
    if (entry && entry.kind !== 'folder' && this.plannedView?.isUnchanged(path)) return absolute;
    const found = readContentSync(absolute, this.contents.maxBytes);
    const matches = entry?.kind === 'folder' ? found?.kind === 'folder' : sameEntry(entryFor(found), entry);
    if (!matches) throw new Error(`${path} was changed by something else just now.`);
    return absolute;
  }

  private yieldAndReset(): Promise<unknown> | undefined {
    return yieldIfDue()?.then(() => (this.checkedFolder = undefined));
  }

  private async temporaryFiles(changes: readonly SnapshotChange[]): Promise<Set<string>> {
    const found = new Set<string>();
    for (const temporary of new Set(changes.map(({ path }) => this.temporaryPath(join(this.root, path))))) {
      const isReal = (await realpath(dirname(temporary)).catch(() => undefined)) === dirname(temporary);
      if (isReal && lstatIfExists(temporary)) found.add(temporary);
    }
    return found;
  }

  /** Whether the write stopped between removing the file and moving its new content in. */
  private wasBeingReplaced(
    { path, before, after }: SnapshotChange,
    temporaries: ReadonlySet<string>,
  ): boolean {
    const temporary = this.temporaryPath(join(this.root, path));
    if (!before || !temporaries.has(temporary)) return false;
    return sameBytes(entryFor(readContentSync(temporary, this.contents.maxBytes)), after);
  }

  private temporaryPath(path: string): string {
    return `${dirname(path)}${sep}.wheelhouse-${this.id}.tmp`;
  }
}

/** A rename can replace a file or a link, but cannot swap a folder for a file or the reverse. */
function needsRemoval({ before, after }: SnapshotChange): boolean {
  return before !== undefined && (!after || (before.kind === 'folder') !== (after.kind === 'folder'));
}

/** The folders that `changes` remove only to make them again in another case, on a disk that ignores case. */
function foldersInPlaceOf(changes: readonly SnapshotChange[], view: FolderView): Set<string> {
  const isFolder = (entry?: SnapshotEntry): boolean => entry?.kind === 'folder';
  const removed = new Set(changes.flatMap(({ path, before }) => (isFolder(before) ? path : [])));
  const added = changes.filter(({ before, after }) => isFolder(after) && !before);
  return new Set(added.map(({ path }) => view.otherSpelling(path) ?? '').filter((path) => removed.has(path)));
}

function createFile(path: string, content: Extract<FsContent, { bytes: Buffer }>): number {
  if (content.kind === 'symlink') {
    symlinkSync(content.bytes, path);
    return 0;
  }
  const file = openSync(path, 'wx', content.mode);
  try {
    writeFileSync(file, content.bytes);
    fchmodSync(file, content.mode);
    return permissionsOf(fstatSync(file));
  } finally {
    closeSync(file);
  }
}

function withMode(change: SnapshotChange, mode: number | undefined): SnapshotChange {
  const { after } = change;
  return after && 'mode' in after && mode !== undefined ? { ...change, after: { ...after, mode } } : change;
}

/** Ignores permissions, which the disk may not have kept. */
function sameBytes(a: SnapshotEntry | undefined, b: SnapshotEntry | undefined): boolean {
  return a?.kind === b?.kind && blobId(a) === blobId(b);
}
