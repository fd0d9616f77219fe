import type { Statement } from 'better-sqlite3';

/**
 * Compiles each SQL string once, since compiling takes far longer than most of our statements take to run.
 * Bind values instead of writing them into the SQL, so that the cache stays small.
 */
export function withStatementCache(prepare: (sql: string) => Statement): (sql: string) => Statement {
  const statements = new Map<string, Statement>();
  return (sql) => {
    const statement = statements.get(sql) ?? prepare(sql);
    statements.set(sql, statement);
    // Reset the row shape: the previous caller may have switched on `pluck` or `raw`.
    return statement.reader ? statement.pluck(false).raw(false) : statement;
  };
}
