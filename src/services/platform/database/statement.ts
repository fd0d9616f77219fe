import type Sqlite from 'better-sqlite3';

/** Runs a call to SQLite, and turns its failure into a `StorageError`. */
export type StorageGuard = <T>(call: () => T) => T;

export class Statement<Values extends unknown[] = unknown[], Row = unknown> {
  constructor(
    private readonly statement: Sqlite.Statement<unknown[], Row>,
    private readonly guard: StorageGuard,
  ) {}

  run(...values: Values): Sqlite.RunResult {
    return this.guard(() => this.statement.run(...values));
  }

  get(...values: Values): Row | undefined {
    // The library's `get` stops at the first row, and so misses a commit that fails after it.
    return this.statement.readonly ? this.guard(() => this.statement.get(...values)) : this.all(...values)[0];
  }

  all(...values: Values): Row[] {
    return this.guard(() => this.statement.all(...values));
  }

  /** Makes each row the value of its first column. */
  pluck(): this {
    this.statement.pluck();
    return this;
  }

  /** Makes each row an array. */
  raw(): this {
    this.statement.raw();
    return this;
  }

  resetRowShape(): this {
    if (this.statement.reader) this.statement.pluck(false).raw(false);
    return this;
  }
}
