import {
  chmodSync,
  closeSync,
  fchmodSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmdirSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { realpath, rm } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import { joinRelative } from '../../platform/files/paths';
import type { SnapshotChange, SnapshotEntry } from '../../snapshots';
import { entryFor, sameEntry, type ContentStore, type FsContent } from '../files/content';
import { FolderView, lstatIfExists, readContentSync, yieldIfDue } from '../files/folder-view';
import { reverseChange } from './plan-changes';

const OWNER_ALL = 0o700;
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

  /** `changes` are sorted by path. Throws at the first that fails, or whose file is no longer as planned. */
  async write(changes: readonly SnapshotChange[]): Promise<void> {
    // Folders stay writable while we work, and get their own permissions last.
    for (const { path, before } of changes) {
      if (before?.kind === 'folder') chmodSync(this.verifyPath(path, before), before.mode | OWNER_ALL);
    }
    for (const { path, before } of changes.filter(needsRemoval).reverse()) {
      (before?.kind === 'folder' ? rmdirSync : unlinkSync)(this.verifyPath(path, before));
      await this.yieldAndReset();
    }
    for await (const [change, content] of this.contents.loadEach(changes, ({ after }) => after)) {
      await this.yieldAndReset();
      this.put(change, content, changes.length > MAX_ATOMIC_REPLACES);
    }
    for (const { path, after } of changes.toReversed()) {
      if (after?.kind === 'folder') chmodSync(this.verifyPath(path, after), after.mode);
    }
  }

  /** Safe to call after any part of a `write`, and to repeat. Skips files that someone else has changed since. */
  async rollBack(changes: readonly SnapshotChange[]): Promise<void> {
    const temporaries = await this.temporaryFiles(changes);
    const view = new FolderView(this.root, this.contents.maxBytes);
    const reverts = new Map<string, SnapshotChange>();
    for (const change of changes.toReversed()) {
      const current = await view.read(change.path);
      const original = reverseChange(change);
      if (current?.kind === 'folder') {
        const isOurs = change.before?.kind === 'folder' || change.after?.kind === 'folder';
        const emptied = [...view.names(change.path)].every(
          (name) =>
            reverts.has(`${change.path}/${name}`) || temporaries.has(join(this.root, change.path, name)),
        );
        if (isOurs && (emptied || change.before?.kind === 'folder'))
          reverts.set(change.path, { ...original, before: current });
      } else if (!current && (needsRemoval(change) || this.wasBeingReplaced(change, temporaries))) {
        reverts.set(change.path, { ...original, before: undefined });
      } else if (current && sameEntry(entryFor(current), change.after)) {
        reverts.set(change.path, original);
      }
    }
    for (const temporary of temporaries) await rm(temporary, { force: true }).catch(() => undefined);
    await this.write([...reverts.values()].reverse());
  }

  private put(change: SnapshotChange, content: FsContent, removesFirst: boolean): void {
    const present = needsRemoval(change) ? undefined : change.before;
    if (!content || (content.kind === 'folder' && present)) return;
    const path = this.verifyPath(change.path, present);
    if (content.kind === 'folder') return void mkdirSync(path, OWNER_ALL);

    // Write a temporary file and rename it, so that the file is never partly written.
    const temporary = this.temporaryPath(path);
    if (content.kind === 'symlink') {
      symlinkSync(content.bytes, temporary);
    } else {
      const file = openSync(temporary, 'wx', content.mode);
      try {
        writeFileSync(file, content.bytes);
        fchmodSync(file, content.mode);
      } finally {
        closeSync(file);
      }
    }
    if (present && removesFirst) unlinkSync(path);
    renameSync(temporary, path);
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
    return sameEntry(entryFor(readContentSync(temporary, this.contents.maxBytes)), after);
  }

  private temporaryPath(path: string): string {
    return `${dirname(path)}${sep}.wheelhouse-${this.id}.tmp`;
  }
}

/** A rename can replace a file or a link, but cannot swap a folder for a file or the reverse. */
function needsRemoval({ before, after }: SnapshotChange): boolean {
  return before !== undefined && (!after || (before.kind === 'folder') !== (after.kind === 'folder'));
}
