import { mkdirSync } from 'node:fs';
import type { DataFolder } from '../files/data-folder';
import { Emitter, type Disposable } from '../events';
import type { Log } from '../log';
import { requireFitNode } from '../node-version';
import { watchFolder } from '../files/watch-folder';
import { damageFolder, isMarked, listSetAside, markDamaged, setAside, unmark } from './damage';
import { openDatabase, type Database } from './database';
import { isDamaged, type DatabaseFile } from './examine';
import { FolderLock } from './folder-lock';
import { MIGRATIONS } from './migrations';
import { damageOf, StorageError } from './storage-error';

/** How long startup waits for the other processes to close a damaged database. */
const LET_GO_MS = 5000;

/** These rows refer to content in the snapshot store, and are useless without it. */
const FORGET_CONTENT = `
  UPDATE turns SET state = 'expired', changes = '[]';
  DELETE FROM unreviewed; DELETE FROM file_reviews; DELETE FROM checkpoints;
  DELETE FROM undos; DELETE FROM journals; DELETE FROM user_edits;
  DELETE FROM run_parts WHERE part <> 'record';`;

/** A damaged database that was moved to `damaged/`. */
export interface SetAside {
  readonly path: string;
  readonly message: string;
}

/** Opens and locks the data folder's databases for this process, after moving damaged ones to `damaged/`. */
export class Storage {
  readonly database: Database;
  private readonly damaged = new Emitter<StorageError>();
  private readonly main: DatabaseFile;
  private readonly lock: FolderLock;
  private readonly watcher: Disposable;
  private found?: StorageError;

  /** Fires once when any process finds damage. Dispose of the services then, so that the file can be moved. */
  readonly onDamage = this.damaged.event;

  constructor(
    data: DataFolder,
    private readonly snapshots: DatabaseFile,
    private readonly log: Log,
  ) {
    requireFitNode();
    this.main = { path: data.database, migrations: MIGRATIONS };
    const marks = damageFolder(data.database);
    mkdirSync(marks, { recursive: true, mode: 0o700 });
    this.lock = new FolderLock(data.lock);
    this.watcher = watchFolder(marks, () => this.noticeMark());
    try {
      this.makeUsable();
      this.database = openDatabase(data.database, MIGRATIONS);
    } catch (error) {
      this.letGo();
      throw error;
    }
  }

  /** The damage that any process has found since this one started, if any. */
  get damage(): StorageError | undefined {
    if (this.database.open) this.noticeMark();
    return this.found;
  }

  /** The quarantined databases that the user has not deleted yet. */
  listSetAside(): SetAside[] {
    return this.files.flatMap((file) => listSetAside(file.path).map((path) => this.describe(file, path)));
  }

  examine(): void {
    const file = this.files.find((each) => isDamaged(each, 'whole'));
    if (!file) return;
    markDamaged(file.path);
    throw damageOf(file.path);
  }

  dispose(): void {
    this.database.close(this.damage);
    this.letGo();
  }

  private get files(): DatabaseFile[] {
    return [this.main, this.snapshots];
  }

  private letGo(): void {
    this.watcher.dispose();
    this.lock.dispose();
  }

  private noticeMark(): void {
    const file = !this.found && this.files.find(({ path }) => isMarked(path));
    if (!file) return;
    this.found = damageOf(file.path);
    this.damaged.fire(this.found);
  }

  /** Returns with the shared lock. Markers are set only under the shared lock, and removed under the exclusive one. */
  private makeUsable(): void {
    const deadline = Date.now() + LET_GO_MS;
    for (;;) {
      this.lock.share();
      const suspects = this.files.filter((file) => isDamaged(file, 'glance') || isMarked(file.path));
      const [first] = suspects;
      if (!first) return;
      for (const { path } of suspects) markDamaged(path);
      const isSettled = this.lock.tryAlone(() => suspects.forEach((file) => this.settle(file)));
      if (isSettled || Date.now() < deadline) continue;
      const next = 'Close the other windows and commands of Wheelhouse, then try again.';
      throw new StorageError(
        'damaged',
        `${first.path} is damaged, and cannot be moved while in use. ${next}`,
      );
    }
  }

  /** Checks again first: the user may have restored a good copy since the file was marked. */
  private settle(file: DatabaseFile): void {
    if (isDamaged(file, 'whole')) {
      if (file === this.snapshots) this.forgetContent();
      this.log.warn(this.describe(file, setAside(file.path)).message);
    }
    unmark(file.path);
  }

  private forgetContent(): void {
    this.settle(this.main);
    const database = openDatabase(this.main.path, MIGRATIONS);
    try {
      database.transaction(() => database.exec(FORGET_CONTENT)).immediate();
    } finally {
      database.close();
    }
  }

  private describe(file: DatabaseFile, path: string): SetAside {
    const cost =
      file === this.main
        ? 'Your files and conversations are safe. Drafts, unsent messages, undo, runs, monitors, schedules and added accounts start afresh.'
        : 'Your files and conversations are safe, but earlier turns can no longer be reviewed or undone, and open gated runs must be started again.';
    return { path, message: `A damaged database was moved to ${path}. ${cost}` };
  }
}
