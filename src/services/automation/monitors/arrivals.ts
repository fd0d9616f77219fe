import type { Reading, Source, SourceEvent } from './sources/source';

/** Finds the events that have come since the last reading, also those behind a full one. */
export class Arrivals {
  /** The ids that the last reading had, unless it was full. */
  private known?: ReadonlySet<string>;
  /** The source's end at the last reading. */
  private end?: string;

  constructor(
    /** A second instance of the monitor's source, since each remembers what it has read ahead. */
    private readonly source: Source,
    /** The size of a full reading. */
    private readonly limit: number,
  ) {}

  /** Nothing the first time. Of a flood, only its start. */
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
