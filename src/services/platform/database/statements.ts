import type { Statement } from 'better-sqlite3';

/**
 * Compiles each text once, since that takes far longer than most of our statements take to run.
 * Values must be bound and not written into the text, which keeps the number of texts small.
 */
export function reusing(prepare: (sql: string) => Statement): (sql: string) => Statement {
  const statements = new Map<string, Statement>();
  return (sql) => {
    const statement = statements.get(sql) ?? prepare(sql);
    statements.set(sql, statement);
    // Its last user may have asked for another shape of rows.
    return statement.reader ? statement.pluck(false).raw(false) : statement;
  };
}
