import type { EventPage, SourceEvent } from '../monitor-source';
import { LOG_START, parseLogCursor, type LogPosition } from './log-position';
import type { LogLine } from './log-reader';

/** Buffers the lines after a cursor. Waiting events are requested repeatedly, but their bytes are read only once. */
export class ReadAheadBuffer {
  /** The position at which reading continues. */
  end: LogPosition = LOG_START;
  private cursor?: string;
  private events: SourceEvent[] = [];
  /** The lines after `events`. A cursor is far larger than a line, so a line becomes an event only on request. */
  private lines: LogLine[] = [];

  constructor(private readonly toEvent: (line: LogLine) => SourceEvent) {}

  get size(): number {
    return this.events.length + this.lines.length;
  }

  /**
   * Cursors cannot be compared, since another process may have read the same files in a different order. So the buffer
   * is kept only for a cursor that this instance handed out.
   */
  seek(cursor: string): void {
    if (cursor === this.cursor) return;
    const passed = this.events.findIndex((event) => event.cursor === cursor) + 1;
    if (passed > 0) this.events.splice(0, passed);
    else [this.events, this.lines, this.end] = [[], [], parseLogCursor(cursor)];
    this.cursor = cursor;
  }

  add(lines: readonly LogLine[], end: LogPosition): void {
    const last = lines.at(-1);
    // The last line's cursor also skips the filtered-out lines after it.
    if (last) this.lines = this.lines.concat(lines.with(-1, { ...last, position: end }));
    this.end = end;
  }

  take(limit: number): Pick<EventPage, 'events' | 'cursor'> {
    for (const line of this.lines.splice(0, limit - this.events.length)) this.events.push(this.toEvent(line));
    const events = this.events.slice(0, limit);
    return { events, cursor: events.at(-1)?.cursor ?? JSON.stringify(this.end) };
  }
}
