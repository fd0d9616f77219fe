import Sqlite from 'better-sqlite3';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Disposable } from '../../../platform/events';
import { tryWatchFolder } from '../../../platform/files/watch-folder';

const LOCK_WAIT_MS = 1000;

/**
 * Keeps a Codex home's databases open, reading only their format. When Codex closes an idle one, SQLite removes its
 * write-ahead log. The next log is a new file, which on Linux a sandboxed command that is already running could read.
 */
export class DatabaseKeepAlive {
  /** Keyed by inode, since Codex replaces a damaged database. */
  private readonly databases = new Map<number, Sqlite.Database>();
  /** Inodes that the watcher has tried. Opening touches the log, so retrying a failure would loop forever. */
  private readonly attempted = new Set<number>();
  private watcher?: Disposable;

  constructor(private readonly home: string) {}

  /** Call this once Codex has started. It also watches the home, since Codex creates some databases on first use. */
  start(): void {
    this.watcher ??= tryWatchFolder(this.home, (_event, name) => {
      if (name?.endsWith('.sqlite-wal')) this.keepOpen(name.slice(0, -'-wal'.length), this.attempted);
    });
    for (const name of readdirSync(this.home)) if (name.endsWith('.sqlite')) this.keepOpen(name, new Set());
  }

  dispose(): void {
    this.watcher?.dispose();
    for (const database of this.databases.values()) database.close();
    this.databases.clear();
  }

  private keepOpen(name: string, tried: Set<number>): void {
    const path = join(this.home, name);
    const file = statSync(path, { throwIfNoEntry: false });
    if (!file?.size || this.databases.has(file.ino) || tried.has(file.ino)) return;
    tried.add(file.ino);
    let database: Sqlite.Database | undefined;
    try {
      database = new Sqlite(path, { readonly: true, timeout: LOCK_WAIT_MS });
      database.pragma('schema_version');
      if (database.pragma('journal_mode', { simple: true }) === 'wal') this.databases.set(file.ino, database);
    } catch {
      // Codex reports a damaged database itself.
    }
    if (!this.databases.has(file.ino)) database?.close();
  }
}
