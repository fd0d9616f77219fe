import type { MonitorFinding } from '../../../../shared/monitors';
import { Spool } from './spool';
import { promised } from './promised';
import type { Reading, Source, SourceContext, Watch } from './source';

/** Writes events to a spool for as long as it is watched. */
export interface Feed {
  readonly label: string;
  readonly fault?: string;
  mayBeOwn?(): boolean;
  start(spool: Spool, wake: () => void, fail: (error: Error) => void): Watch | Promise<Watch>;
  diagnose(): MonitorFinding[] | Promise<MonitorFinding[]>;
}

/** A source for events that come only once. They are stored in a spool on arrival, and read from there. */
export function spooledSource(feed: Feed, { database, monitorId }: SourceContext): Source {
  const spool = new Spool(database, monitorId);

  function read(cursor: string, limit: number): Reading {
    const spooled = spool.after(Number(cursor), limit);
    const events = spooled.map(({ event, position }) => ({ ...event, cursor: String(position) }));
    return { events, cursor: events.at(-1)?.cursor ?? cursor, fault: feed.fault };
  }

  return {
    label: feed.label,
    firstCursor: () => Promise.resolve('0'),
    read: (cursor, limit) => promised(() => read(cursor, limit)),
    watch: (wake, fail) => feed.start(spool, wake, fail),
    acknowledge: (events) => promised(() => spool.release(Number(events.at(-1)?.cursor ?? 0))),
    mayBeOwn: () => feed.mayBeOwn?.() ?? true,
    diagnose: async () => feed.diagnose(),
  };
}
