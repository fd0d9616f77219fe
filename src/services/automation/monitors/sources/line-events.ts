import type { MonitorEvent } from '../../../../shared/monitors';
import { lineFilter, MAX_LINE_CHARS } from './line-filter';
import { LineScanner, type ScannedLine } from './line-scanner';
import type { SourceDecoder } from './source-decoder';

const TITLE_CHARS = 80;
/** More bytes than `MAX_LINE_CHARS` characters take in any encoding. */
const LONG_LINE_BYTES = 5 * MAX_LINE_CHARS;

export function createEventScanner(decoder: SourceDecoder, filter: string | undefined): LineScanner {
  return new LineScanner(decoder, lineFilter(filter), LONG_LINE_BYTES);
}

export function lineEventContent({ text, isCut }: ScannedLine): Pick<MonitorEvent, 'title' | 'body'> {
  return { title: eventTitle(text), body: isCut ? `${text}… (the line was cut here)` : text };
}

export function eventTitle(text: string): string {
  const [first = ''] = text.trim().split(/[\r\n]/, 1);
  return first.length > TITLE_CHARS ? `${first.slice(0, TITLE_CHARS - 1).toWellFormed()}…` : first;
}
