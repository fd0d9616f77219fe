export const MAX_QUERY_CHARS = 500;

/** How often a query occurs in one page of a command's output that is too long to travel with its item. */
export interface OutputHit {
  readonly itemId: string;
  readonly page: number;
  readonly count: number;
}

/** Matches the query as it is written, in any letter case, and with any white space where it has some. */
export function queryPattern(query: string): RegExp | undefined {
  const escaped = query.trim().replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
  return escaped === '' ? undefined : new RegExp(escaped.replace(/\s+/g, '\\s+'), 'giu');
}

export function countMatches(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}
