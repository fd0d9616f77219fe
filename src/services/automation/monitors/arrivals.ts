import type { Reading, Source, SourceEvent } from './sources/source';

/** Finds the events that arrived since the last read, including those beyond a full page. */
export class Arrivals {
  /** The event ids of the last page, unless that page was full. */
  private known?: ReadonlySet<string>;
  /** The cursor at the end of the source, as of the last read. */
  private end?: string;

  constructor(
    /** A second instance of the monitor's source, since each instance has its own read-ahead buffer. */
    private readonly source: Source,
    private readonly limit: number,
  ) {}

  /** Returns no events on the first call, and only the first page of a flood. */
  async since({ events, cursor }: Reading): Promise<readonly SourceEvent[]> {
    const { known, end } = this;
    const isFull = events.length >= this.limit;
    this.known = isFull ? undefined : new Set(events.map(({ id }) => id));
    if (known || end === undefined) {
      this.end = isFull ? await this.endFrom(cursor) : cursor;
      return known ? events.filter(({ id }) => !known.has(id)) : [];
    }
    const behind = await this.source.read(end, this.limit);
    this.end = behind.events.length < this.limit ? behind.cursor : await this.endFrom(behind.cursor);
    return behind.events;
  }

  private async endFrom(start: string): Promise<string> {
    if (this.source.lastCursor) return this.source.lastCursor();
    const { events, cursor } = await this.source.read(start, this.limit);
    return events.length < this.limit ? cursor : this.endFrom(cursor);
  }
}
