import { print } from './terminal';

export type Row = readonly (string | number | bigint | boolean | null | undefined)[];

/** Prints tab-separated rows, as codex-monitor does. An empty field is `-`; tabs and line breaks become spaces. */
export function printRows(rows: readonly Row[]): void {
  const field = (value: Row[number]): string => String(value ?? '').replace(/[\t\r\n]/g, ' ') || '-';
  print(rows.map((row) => row.map(field).join('\t')));
}
