import Sqlite from 'better-sqlite3';
import { Emitter } from '../events';
import { requireFitNode } from '../node-version';
import { markDamaged } from './damage';
import { reusing } from './statements';
import { explained, isRefusedWrite, isStorageError, StorageError } from './storage-error';

/** How long a write waits for another connection's lock. The wait blocks this thread. */
const LOCK_WAIT_MS = 5000;
/** The wait after a write has been refused, so that a lasting lock does not freeze the editor again and again. */
const BRIEF_LOCK_WAIT_MS = 50;
const TRY_AGAIN_MS = 500;

/** A connection that throws `StorageError`s. It also marks damage on disk, where every process notices it. */
export class Database extends Sqlite {
  private readonly refused = new Emitter<StorageError>();
  private readonly waiting = new Set<() => void>();
  private timer?: NodeJS.Timeout;
  private closedFor?: StorageError;

  readonly onRefusedWrite = this.refused.event;

  constructor(path: string) {
    super(path, { timeout: LOCK_WAIT_MS });
    this.exec = this.watched(this.exec.bind(this));
    this.pragma = this.watched(this.pragma.bind(this));
    const prepare = this.watched(this.prepare.bind(this));
    const transaction = this.watched(this.transaction.bind(this));
    this.prepare = reusing((sql) => this.watchStatement(prepare(sql))) as typeof prepare;
    this.transaction = (work) => this.watchTransaction(transaction(work));
  }

  /** Runs `work` in one transaction that takes the write lock first, so no other process can write in between. */
  atomically<T>(work: () => T): T {
    return this.transaction(work).immediate();
  }

  /** Runs a query that selects one JSON column, and parses each row. */
  bodies<T>(sql: string, ...values: (string | number)[]): T[] {
    const bodies = this.prepare<unknown[], string>(sql)
      .pluck()
      .all(...values);
    return bodies.map((body) => JSON.parse(body) as T);
  }

  /** Calls `listener` once, as soon as a write succeeds again. */
  whenWritable(listener: () => void): void {
    this.waiting.add(listener);
    if (this.timer || !this.open) return;
    this.timer = setInterval(() => this.tryWriting(), TRY_AGAIN_MS).unref();
    this.pragma(`busy_timeout = ${BRIEF_LOCK_WAIT_MS}`);
  }

  /** Writes now or, if refused, as soon as writes succeed again. Use it where no caller could retry. */
  eventually(write: () => void): void {
    try {
      write();
    } catch (error) {
      if (isRefusedWrite(error)) this.whenWritable(() => this.eventually(write));
      // Drop the write after any other storage error: a damaged database is about to be replaced anyway.
      else if (!isStorageError(error)) throw error;
    }
  }

  /** Later calls throw `reason`, if one is given. */
  override close(reason?: StorageError): this {
    this.closedFor = reason;
    clearInterval(this.timer);
    return super.close();
  }

  private tryWriting(): void {
    try {
      this.transaction(() => this.pragma(`user_version = ${formatOf(this)}`)).immediate();
    } catch {
      return;
    }
    clearInterval(this.timer);
    this.timer = undefined;
    this.pragma(`busy_timeout = ${LOCK_WAIT_MS}`);
    const listeners = [...this.waiting];
    this.waiting.clear();
    for (const listener of listeners) listener();
  }

  private watchStatement(statement: Sqlite.Statement): Sqlite.Statement {
    const all = this.watched(statement.all.bind(statement));
    // The library's `get` stops at the first row, and so misses a commit that fails after it.
    const get = statement.readonly
      ? this.watched(statement.get.bind(statement))
      : (...values: unknown[]): unknown => all(...values)[0];
    return Object.assign(statement, {
      run: this.watched(statement.run.bind(statement)),
      get,
      all,
    });
  }

  private watchTransaction<T extends Sqlite.Transaction<() => unknown>>(transaction: T): T {
    const kinds = ['default', 'deferred', 'immediate', 'exclusive'] as const;
    const variants = Object.fromEntries(
      kinds.map((kind) => [kind, this.watched(transaction[kind].bind(transaction))]),
    );
    return Object.assign(this.watched(transaction), variants);
  }

  private watched<F extends (...args: never[]) => unknown>(call: F): F {
    return ((...args) => {
      if (this.closedFor) throw this.closedFor;
      try {
        return call(...args);
      } catch (thrown) {
        const error = explained(thrown, this.name);
        if (isStorageError(error, 'damaged')) markDamaged(this.name);
        if (isRefusedWrite(error)) this.refused.fire(error);
        throw error;
      }
    }) as F;
  }
}

/** Opens a database that several processes share. Its format is the count of `migrations` applied. */
export function openDatabase(path: string, migrations: readonly string[]): Database {
  requireFitNode();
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
      if (!isStorageError(error, 'locked') || Date.now() > deadline) throw explained(error, path);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    }
  }
}

export function requireKnownFormat(database: Sqlite.Database, migrations: readonly string[]): void {
  const format = formatOf(database);
  if (format <= migrations.length) return;
  const formats = `It has format ${format}, and this version reads up to ${migrations.length}.`;
  const message = `A newer version of Wheelhouse wrote ${database.name}. ${formats} Update Wheelhouse to go on.`;
  throw new StorageError('newer', message);
}

function formatOf(database: Sqlite.Database): number {
  return database.pragma('user_version', { simple: true }) as number;
}

function migrate(database: Database, migrations: readonly string[]): void {
  if (formatOf(database) === migrations.length) return;
  const upgrade = database.transaction(() => {
    requireKnownFormat(database, migrations);
    for (const migration of migrations.slice(formatOf(database))) database.exec(migration);
    database.pragma(`user_version = ${migrations.length}`);
  });
  upgrade.immediate();
}
