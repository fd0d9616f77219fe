import { print } from './terminal';

export type TabRow = readonly (string | number | bigint | boolean | null | undefined)[];

/** Prints tab-separated rows, as codex-monitor does. An empty field is `-`; tabs and line breaks become spaces. */
export function printRows(rows: readonly TabRow[]): void {
  const field = (value: TabRow[number]): string => String(value ?? '').replace(/[\t\r\n]/g, ' ') || '-';
  print(rows.map((row) => row.map(field).join('\t')));
}

export type RowFacts = Readonly<Record<string, string | number | boolean | null | undefined>>;

/** `key=value` fields. An undefined value is `-`, and a null one is left out. */
export function factPairs(facts: RowFacts): string[] {
  return Object.entries(facts).flatMap(([key, value]) => (value === null ? [] : `${key}=${value ?? '-'}`));
}
