import type { MonitorEvent } from '../../../../shared/monitors';
import type { Database } from '../../../platform/database/database';

/** Limits on undelivered events. Beyond either one, new events are refused and no stored event is dropped. */
export const SPOOL_MAX_EVENTS = 10_000;
const SPOOL_MAX_BYTES = 64 * 1024 * 1024;
/** How long a delivered event's id is kept, to detect duplicates. */
const DEDUPE_MS = 7 * 24 * 60 * 60_000;

export interface SpooledEvent {
  /** Increases in order of arrival, and is never reused. */
  readonly position: number;
  readonly event: MonitorEvent;
}

export class SpoolFullError extends Error {
  constructor() {
    super('Too many events are waiting for delivery.');
  }
}

/** Keeps a monitor's events until they are delivered, for sources that cannot be read twice. */
export class Spool {
  constructor(
    private readonly database: Database,
    private readonly monitorId: string,
  ) {}

  /** Stores all of the events or none. Returns how many had new ids. */
  add(events: readonly MonitorEvent[]): number {
    const insert = this.database.prepare(
      'INSERT OR IGNORE INTO spool (monitor_id, event_id, stored_at, bytes, event) VALUES (?, ?, ?, ?, ?)',
    );
    return this.database.atomically(() => {
      const before = this.pendingSize();
      let added = 0;
      for (const event of events) {
        const json = JSON.stringify(event);
        added += insert.run(this.monitorId, event.id, Date.now(), Buffer.byteLength(json), json).changes;
      }
      if (added > 0 && (before.events >= SPOOL_MAX_EVENTS || before.bytes >= SPOOL_MAX_BYTES))
        throw new SpoolFullError();
      return added;
    });
  }

  readAfter(position: number, limit: number): SpooledEvent[] {
    const sql = `SELECT position, event FROM spool
      WHERE monitor_id = ? AND bytes > 0 AND position > ? ORDER BY position LIMIT ?`;
    return this.database
      .prepare<[string, number, number], { position: number; event: string }>(sql)
      .all(this.monitorId, position, limit)
      .map((row) => ({ position: row.position, event: JSON.parse(row.event) as MonitorEvent }));
  }

  pendingSize(): { readonly events: number; readonly bytes: number } {
    const sql =
      'SELECT count(*) AS events, total(bytes) AS bytes FROM spool WHERE monitor_id = ? AND bytes > 0';
    return this.database.prepare(sql).get(this.monitorId) as { events: number; bytes: number };
  }

  /** Drops the content of the events up to `position`, and keeps their ids to detect duplicates. */
  markDelivered(position: number, now = Date.now()): void {
    const sql = `UPDATE spool SET event = '', bytes = 0, stored_at = ?
      WHERE monitor_id = ? AND bytes > 0 AND position <= ?`;
    this.database.prepare(sql).run(now, this.monitorId, position);
    this.database.prepare('DELETE FROM spool WHERE bytes = 0 AND stored_at < ?').run(now - DEDUPE_MS);
  }

  clear(): void {
    this.database.prepare('DELETE FROM spool WHERE monitor_id = ?').run(this.monitorId);
  }
}
