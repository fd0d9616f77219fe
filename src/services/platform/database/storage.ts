import { mkdirSync } from 'node:fs';
import { Emitter, type Disposable } from '../events';
import type { DataFolder } from '../files/data-folder';
import { tryWatchFolder } from '../files/watch-folder';
import type { Log } from '../log';
import { requireSupportedNode } from '../node-version';
import {
  clearMarker,
  damagedFolder,
  hasMarker,
  listQuarantined,
  markDamaged,
  quarantine,
} from './damaged-folder';
import { DataFolderLock } from './data-folder-lock';
import { openDatabase, type Database } from './database';
import { isDamaged, type DatabaseFile } from './integrity-check';
import { MIGRATIONS } from './migrations';
import { damagedDatabaseError, StorageError } from './storage-error';
import { canonicalizeStoredPaths, hasMovedProject, movedHomes } from './stored-paths';

/** How long startup waits for the other processes to close a damaged database. */
const RELEASE_WAIT_MS = 5000;

/** These rows refer to content in the snapshot store, and are useless without it. */
const DELETE_SNAPSHOT_REFERENCES = `
  UPDATE turns SET state = 'expired', changes = '[]';
  DELETE FROM unreviewed; DELETE FROM file_reviews; DELETE FROM checkpoints;
  DELETE FROM undos; DELETE FROM journals; DELETE FROM user_edits;
  DELETE FROM run_parts WHERE part <> 'record';`;

/** A damaged database that was moved to `damaged/`. */
export interface QuarantinedDatabase {
  readonly path: string;
  readonly message: string;
}

/** Opens and locks the data folder's databases for this process, after moving damaged ones to `damaged/`. */
export class Storage {
  readonly database: Database;
  private readonly damaged = new Emitter<StorageError>();
  private readonly main: DatabaseFile;
  private readonly lock: DataFolderLock;
  private readonly watcher: Disposable;
  private detectedDamage?: StorageError;

  /** Fires once when any process finds damage. Dispose of the services then, so that the file can be moved. */
  readonly onDamage = this.damaged.event;

  constructor(
    data: DataFolder,
    private readonly snapshots: DatabaseFile,
    private readonly log: Log,
  ) {
    requireSupportedNode();
    this.main = { path: data.database, migrations: MIGRATIONS };
    const markerFolder = damagedFolder(data.database);
    mkdirSync(markerFolder, { recursive: true, mode: 0o700 });
    this.lock = new DataFolderLock(data.lock);
    this.watcher = tryWatchFolder(markerFolder, () => this.checkMarkers());
    try {
      this.quarantineDamagedAndLock();
      this.database = openDatabase(data.database, MIGRATIONS, canonicalizeStoredPaths);
      const homes = movedHomes(this.database);
      if (homes.length > 0) this.canonicalizePaths(homes);
      this.followMovedFolders([data.path]);
    } catch (error) {
      this.release();
      throw error;
    }
  }

  /** The damage that any process has found since this one started, if any. */
  get damage(): StorageError | undefined {
    if (this.database.open) this.checkMarkers();
    return this.detectedDamage;
  }

  /** The quarantined databases that the user has not deleted yet. */
  listQuarantined(): QuarantinedDatabase[] {
    return this.files.flatMap((file) => listQuarantined(file.path).map((path) => this.describe(file, path)));
  }

  /** Call it with the folders as the user has opened them. One of them may now be a link to where it was moved. */
  followMovedFolders(opened: readonly string[]): void {
    if (hasMovedProject(this.database, opened)) this.canonicalizePaths(opened);
  }

  checkIntegrity(): void {
    const file = this.files.find((each) => isDamaged(each, 'full'));
    if (!file) return;
    markDamaged(file.path);
    throw damagedDatabaseError(file.path);
  }

  dispose(): void {
    this.database.close(this.damage);
    this.release();
  }

  private get files(): DatabaseFile[] {
    return [this.main, this.snapshots];
  }

  private canonicalizePaths(chosen: readonly string[]): void {
    this.database.writeOrDefer(() => canonicalizeStoredPaths(this.database, chosen));
  }

  private release(): void {
    this.watcher.dispose();
    this.lock.dispose();
  }

  private checkMarkers(): void {
    const file = !this.detectedDamage && this.files.find(({ path }) => hasMarker(path));
    if (!file) return;
    this.detectedDamage = damagedDatabaseError(file.path);
    this.damaged.fire(this.detectedDamage);
  }

  /** Returns with the shared lock. Markers are set only under the shared lock, and removed under the exclusive one. */
  private quarantineDamagedAndLock(): void {
    const deadline = Date.now() + RELEASE_WAIT_MS;
    for (;;) {
      this.lock.acquireShared();
      const suspects = this.files.filter((file) => isDamaged(file, 'quick') || hasMarker(file.path));
      const [first] = suspects;
      if (!first) return;
      for (const { path } of suspects) markDamaged(path);
      const quarantineAll = (): void => suspects.forEach((file) => this.quarantineIfDamaged(file));
      if (this.lock.tryRunExclusive(quarantineAll) || Date.now() < deadline) continue;
      const problem = `${first.path} is damaged, and cannot be moved while in use.`;
      const advice = 'Close the other windows and commands of Wheelhouse, then try again.';
      throw new StorageError('damaged', `${problem} ${advice}`);
    }
  }

  /** Checks again first: the user may have restored a good copy since the file was marked. */
  private quarantineIfDamaged(file: DatabaseFile): void {
    if (isDamaged(file, 'full')) {
      if (file === this.snapshots) this.deleteSnapshotReferences();
      this.log.warn(this.describe(file, quarantine(file.path)).message);
    }
    clearMarker(file.path);
  }

  private deleteSnapshotReferences(): void {
    this.quarantineIfDamaged(this.main);
    const database = openDatabase(this.main.path, MIGRATIONS, canonicalizeStoredPaths);
    try {
      database.atomically(() => database.exec(DELETE_SNAPSHOT_REFERENCES));
    } finally {
      database.close();
    }
  }

  private describe(file: DatabaseFile, path: string): QuarantinedDatabase {
    const consequences =
      file === this.main
        ? 'Your files and conversations are safe. Drafts, unsent messages, undo, runs, monitors, schedules and added accounts start afresh.'
        : 'Your files and conversations are safe, but earlier turns can no longer be reviewed or undone, and open gated runs must be started again.';
    return { path, message: `A damaged database was moved to ${path}. ${consequences}` };
  }
}
