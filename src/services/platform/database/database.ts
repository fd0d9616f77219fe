import Sqlite from 'better-sqlite3';
import { Emitter } from '../events';
import { requireSupportedNode } from '../node-version';
import { markDamaged } from './damaged-folder';
import { withStatementCache } from './statement-cache';
import { isRefusedWrite, isStorageError, StorageError, toStorageError } from './storage-error';

/** How long a write waits for another connection's lock. The wait blocks this thread. */
const LOCK_WAIT_MS = 5000;
/** The wait after a write has been refused, so that a lasting lock does not freeze the editor again and again. */
const BRIEF_LOCK_WAIT_MS = 50;
const WRITE_RETRY_MS = 500;

/** A connection that throws `StorageError`s. It also marks damage on disk, where every process notices it. */
export class Database extends Sqlite {
  private readonly refusedWrite = new Emitter<StorageError>();
  private readonly writableListeners = new Set<() => void>();
  private retryTimer?: NodeJS.Timeout;
  private closeReason?: StorageError;

  readonly onRefusedWrite = this.refusedWrite.event;

  constructor(path: string) {
    super(path, { timeout: LOCK_WAIT_MS });
    this.exec = this.withStorageErrors(this.exec.bind(this));
    this.pragma = this.withStorageErrors(this.pragma.bind(this));
    const prepare = this.withStorageErrors(this.prepare.bind(this));
    const transaction = this.withStorageErrors(this.transaction.bind(this));
    this.prepare = withStatementCache((sql) => this.wrapStatement(prepare(sql))) as typeof prepare;
    this.transaction = (work) => this.wrapTransaction(transaction(work));
  }

  /** Runs `work` in one transaction that takes the write lock first, so no other process can write in between. */
  atomically<T>(work: () => T): T {
    return this.transaction(work).immediate();
  }

  /** Runs a query that selects one JSON column, and parses each row. */
  selectJson<T>(sql: string, ...values: (string | number)[]): T[] {
    const selectJson = this.prepare<unknown[], string>(sql)
      .pluck()
      .all(...values);
    return selectJson.map((body) => JSON.parse(body) as T);
  }

  /** Calls `listener` once, as soon as a write succeeds again. */
  whenWritable(listener: () => void): void {
    this.writableListeners.add(listener);
    if (this.retryTimer || !this.open) return;
    this.retryTimer = setInterval(() => this.probeWrite(), WRITE_RETRY_MS).unref();
    this.pragma(`busy_timeout = ${BRIEF_LOCK_WAIT_MS}`);
  }

  /** Writes now or, if refused, as soon as writes succeed again. Use it where no caller could retry. */
  writeOrDefer(write: () => void): void {
    try {
      write();
    } catch (error) {
      if (isRefusedWrite(error)) this.whenWritable(() => this.writeOrDefer(write));
      // Drop the write after any other storage error: a damaged database is about to be replaced anyway.
      else if (!isStorageError(error)) throw error;
    }
  }

  /** Later calls throw `reason`, if one is given. */
  override close(reason?: StorageError): this {
    this.closeReason = reason;
    clearInterval(this.retryTimer);
    return super.close();
  }

  private probeWrite(): void {
    try {
      this.transaction(() => this.pragma(`user_version = ${readFormat(this)}`)).immediate();
    } catch {
      return;
    }
    clearInterval(this.retryTimer);
    this.retryTimer = undefined;
    this.pragma(`busy_timeout = ${LOCK_WAIT_MS}`);
    const listeners = [...this.writableListeners];
    this.writableListeners.clear();
    for (const listener of listeners) listener();
  }

  private wrapStatement(statement: Sqlite.Statement): Sqlite.Statement {
    const all = this.withStorageErrors(statement.all.bind(statement));
    // The library's `get` stops at the first row, and so misses a commit that fails after it.
    const get = statement.readonly
      ? this.withStorageErrors(statement.get.bind(statement))
      : (...values: unknown[]): unknown => all(...values)[0];
    return Object.assign(statement, {
      run: this.withStorageErrors(statement.run.bind(statement)),
      get,
      all,
    });
  }

  private wrapTransaction<T extends Sqlite.Transaction<() => unknown>>(transaction: T): T {
    const kinds = ['default', 'deferred', 'immediate', 'exclusive'] as const;
    const variants = Object.fromEntries(
      kinds.map((kind) => [kind, this.withStorageErrors(transaction[kind].bind(transaction))]),
    );
    return Object.assign(this.withStorageErrors(transaction), variants);
  }

  private withStorageErrors<F extends (...args: never[]) => unknown>(call: F): F {
    return ((...args) => {
      if (this.closeReason) throw this.closeReason;
      try {
        return call(...args);
      } catch (thrown) {
        const error = toStorageError(thrown, this.name);
        if (isStorageError(error, 'damaged')) markDamaged(this.name);
        if (isRefusedWrite(error)) this.refusedWrite.fire(error);
        throw error;
      }
    }) as F;
  }
}

/** Opens a database that several processes share. Its format is the count of `migrations` applied. */
export function openDatabase(path: string, migrations: readonly string[]): Database {
  requireSupportedNode();
  const deadline = Date.now() + LOCK_WAIT_MS;
  for (;;) {
    let database: Database | undefined;
    try {
      database = new Database(path);
      requireKnownFormat(database, migrations);
      database.pragma('journal_mode = WAL');
      database.pragma('synchronous = NORMAL');
      migrate(database, migrations);
      return database;
    } catch (error) {
      database?.close();
      // When two connections switch a new file to WAL at once, SQLite fails one of them without waiting.
      if (!isStorageError(error, 'locked') || Date.now() > deadline) throw toStorageError(error, path);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    }
  }
}

export function requireKnownFormat(database: Sqlite.Database, migrations: readonly string[]): void {
  const format = readFormat(database);
  if (format <= migrations.length) return;
  const formats = `It has format ${format}, and this version reads up to ${migrations.length}.`;
  const message = `A newer version of Wheelhouse wrote ${database.name}. ${formats} Update Wheelhouse to go on.`;
  throw new StorageError('newer', message);
}

function readFormat(database: Sqlite.Database): number {
  return database.pragma('user_version', { simple: true }) as number;
}

function migrate(database: Database, migrations: readonly string[]): void {
  if (readFormat(database) === migrations.length) return;
  const upgrade = database.transaction(() => {
    requireKnownFormat(database, migrations);
    for (const migration of migrations.slice(readFormat(database))) database.exec(migration);
    database.pragma(`user_version = ${migrations.length}`);
  });
  upgrade.immediate();
}
