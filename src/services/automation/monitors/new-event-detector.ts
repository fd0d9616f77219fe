import type { EventPage, MonitorSource, SourceEvent } from './sources/monitor-source';

/** Finds the events that arrived since the last read, including those beyond a full page. */
export class NewEventDetector {
  /** The event ids of the last page, unless that page was full. */
  private knownIds?: ReadonlySet<string>;
  /** The cursor at the end of the source, as of the last read. */
  private end?: string;

  constructor(
    /** A second instance of the monitor's source, since each instance has its own read-ahead buffer. */
    private readonly source: MonitorSource,
    private readonly limit: number,
  ) {}

  /** Returns no events on the first call, and only the first page of a flood. */
  async detect({ events, cursor }: EventPage): Promise<readonly SourceEvent[]> {
    const { knownIds, end } = this;
    const isFull = events.length >= this.limit;
    this.knownIds = isFull ? undefined : new Set(events.map(({ id }) => id));
    if (knownIds || end === undefined) {
      this.end = isFull ? await this.findEnd(cursor) : cursor;
      return knownIds ? events.filter(({ id }) => !knownIds.has(id)) : [];
    }
    const later = await this.source.read(end, this.limit);
    this.end = later.events.length < this.limit ? later.cursor : await this.findEnd(later.cursor);
    return later.events;
  }

  private async findEnd(start: string): Promise<string> {
    if (this.source.lastCursor) return this.source.lastCursor();
    const { events, cursor } = await this.source.read(start, this.limit);
    return events.length < this.limit ? cursor : this.findEnd(cursor);
  }
}
