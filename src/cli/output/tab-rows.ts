import { print } from './terminal';

export type Row = readonly (string | number | bigint | boolean | null | undefined)[];

/** Tab-separated, as codex-monitor prints them. An empty field is `-`, and none can break its row. */
export function printRows(rows: readonly Row[]): void {
  const field = (value: Row[number]): string => String(value ?? '').replace(/[\t\r\n]/g, ' ') || '-';
  print(rows.map((row) => row.map(field).join('\t')));
}
