import type { MonitorFinding } from '../../../../shared/monitors';
import type { EventPage, MonitorSource, SourceContext, SourceWatch } from './monitor-source';
import { Spool } from './spool';

/** Writes events to a spool for as long as it is watched. */
export interface SpoolFeed {
  readonly label: string;
  readonly fault?: string;
  mayBeSelfCaused?(): boolean;
  start(spool: Spool, wake: () => void, fail: (error: Error) => void): SourceWatch | Promise<SourceWatch>;
  diagnose(): MonitorFinding[] | Promise<MonitorFinding[]>;
}

/** A source for events that come only once. They are stored in a spool on arrival, and read from there. */
export function spooledSource(feed: SpoolFeed, { database, monitorId }: SourceContext): MonitorSource {
  const spool = new Spool(database, monitorId);

  function read(cursor: string, limit: number): EventPage {
    const spooled = spool.readAfter(Number(cursor), limit);
    const events = spooled.map(({ event, position }) => ({ ...event, cursor: String(position) }));
    return { events, cursor: events.at(-1)?.cursor ?? cursor, fault: feed.fault };
  }

  return {
    label: feed.label,
    firstCursor: () => Promise.resolve('0'),
    read: (cursor, limit) => new Promise((resolve) => resolve(read(cursor, limit))),
    watch: (wake, fail) => feed.start(spool, wake, fail),
    acknowledge: (events) =>
      new Promise((resolve) => resolve(spool.markDelivered(Number(events.at(-1)?.cursor ?? 0)))),
    mayBeSelfCaused: () => feed.mayBeSelfCaused?.() ?? true,
    diagnose: async () => feed.diagnose(),
  };
}
