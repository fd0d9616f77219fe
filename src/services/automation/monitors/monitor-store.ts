import type { DeliveryRecord, Monitor, MonitorConfig } from '../../../shared/monitors';
import type { Database } from '../../platform/database/database';
import type { DeliveryReceipt, EventBatch } from '../targets';
import type { SourceEvent } from './sources/monitor-source';

/** How many entries a monitor's delivery log keeps, apart from unhandled ones. */
export const MAX_LOG_ENTRIES = 200;
/** A failed delivery stays in the log until this many entries have followed it. */
const FAILED_LOG_LENGTH = 5000;
const OPEN = "body ->> 'status' IN ('running', 'waiting', 'queued')";
const FAILED = "body ->> 'status' IN ('failed', 'stopped', 'needsPerson')";

export interface StoredDelivery extends DeliveryRecord {
  /** The id under which the batch was last sent, if that differs from `id`. */
  readonly messageId?: string;
  /** The `targetKey` of the monitor when the batch was sent. */
  readonly destination?: string;
  /** Set while the batch is being sent again. */
  readonly resend?: { readonly id: string; readonly sentTo?: DeliveryReceipt };
  /** When the outage began. `triedAt` is when the work was last tried. */
  readonly waitingSince?: number;
  /** While it is `waiting`: for a quota that resets. */
  readonly waitsForQuota?: boolean;
  readonly triedAt?: number;
  /** A person asked for a retry now, or changed the monitor's settings. */
  readonly isDue?: boolean;
  /** The model has answered a later delivery, so another failure is this delivery's own and not an outage. */
  readonly isOvertaken?: boolean;
  /** Only a retry can change the status. */
  readonly isFinal?: boolean;
}

/** The batch that a monitor is delivering. It has at most one at a time. */
export interface InFlightBatch {
  readonly parcel: EventBatch;
  readonly events: readonly SourceEvent[];
  /** The monitor's cursor once Codex has recorded the batch. */
  readonly cursor: string;
  readonly sentTo?: DeliveryReceipt;
}

/** The status that the process running a monitor shares with its peers. */
export interface MonitorStatus extends Pick<Monitor, 'backlog' | 'detail' | 'lastError'> {
  /** `lastError` still applies. */
  readonly failing?: boolean;
  /** Why the last process that tried to run the monitor could not. */
  readonly unready?: string;
  /** What the source is waiting for. `sourceFault` is a problem that does not stop it from being read. */
  readonly sourceWaitsFor?: string;
  readonly sourceFault?: Monitor['lastError'];
  /** Why the monitor paused itself. */
  readonly pausedFor?: string;
}

export interface MonitorRecord {
  readonly id: string;
  readonly config: MonitorConfig;
  /** False for a monitor that runs only as long as the CLI command that watches it. */
  readonly saved: boolean;
  readonly paused: boolean;
  /** Incremented when the source or target is replaced. Writes made for an earlier revision are dropped. */
  readonly revision: number;
  /** Absent until the source could be read. */
  readonly cursor?: string;
  readonly shipment?: InFlightBatch;
  readonly status: MonitorStatus;
}

/** The monitors of one Codex home. */
export class MonitorStore {
  constructor(
    private readonly database: Database,
    private readonly home: string,
  ) {}

  /** Oldest first. */
  all(): MonitorRecord[] {
    return this.select('ORDER BY rowid');
  }

  get(id: string): MonitorRecord | undefined {
    return this.select('AND id = ?', id)[0];
  }

  /** Looks at every Codex home, not only this one. */
  anyEnabled(): boolean {
    const sql = "SELECT 1 FROM monitors WHERE body ->> 'saved' AND NOT body ->> 'paused'";
    return this.database.prepare(sql).get() !== undefined;
  }

  put(record: MonitorRecord): void {
    const sql = `INSERT INTO monitors (id, home, body) VALUES (?, ?, ?)
                 ON CONFLICT (id) DO UPDATE SET body = excluded.body`;
    this.database.prepare(sql).run(record.id, this.home, JSON.stringify(record));
  }

  /** Does nothing if the monitor is gone. Any database writes that `change` makes join the transaction. */
  update(id: string, change: (record: MonitorRecord) => Partial<MonitorRecord>): void {
    this.atomically(() => {
      const record = this.get(id);
      if (record) this.put({ ...record, ...change(record) });
    });
  }

  remove(id: string): void {
    this.database.prepare('DELETE FROM monitors WHERE id = ?').run(id);
  }

  /** Newest first. */
  deliveries(id: string, limit = FAILED_LOG_LENGTH): StoredDelivery[] {
    const sql = 'SELECT body FROM deliveries WHERE monitor_id = ? ORDER BY position DESC LIMIT ?';
    return this.database.selectJson(sql, id, limit);
  }

  /** The deliveries whose work is running, waiting or failed. Oldest first. */
  unhandled(id: string): StoredDelivery[] {
    const sql = 'SELECT body FROM deliveries WHERE monitor_id = ? AND parcel IS NOT NULL ORDER BY position';
    return this.database.selectJson(sql, id);
  }

  getBatch(id: string, deliveryId: string): EventBatch | undefined {
    const sql =
      "SELECT parcel FROM deliveries WHERE monitor_id = ? AND parcel IS NOT NULL AND body ->> 'id' = ?";
    return this.database.selectJson<EventBatch>(sql, id, deliveryId)[0];
  }

  /** A delivery that is stored with its batch (the `parcel` column) counts as unhandled. */
  addDelivery(id: string, delivery: StoredDelivery, batch?: EventBatch): void {
    const insert = `INSERT INTO deliveries (monitor_id, position, body, parcel)
                    SELECT @id, coalesce(max(position), 0) + 1, @body, @parcel FROM deliveries WHERE monitor_id = @id
                    RETURNING position`;
    const values = { id, body: JSON.stringify(delivery), parcel: batch ? JSON.stringify(batch) : null };
    const position = this.database.prepare<object, number>(insert).pluck().get(values) ?? 0;
    const trim = `DELETE FROM deliveries WHERE monitor_id = ? AND position <= ?
                  AND (parcel IS NULL OR (position <= ? AND ${FAILED}))`;
    this.database.prepare(trim).run(id, position - MAX_LOG_ENTRIES, position - FAILED_LOG_LENGTH);
  }

  /** Replaces an unhandled delivery, and drops its batch once no retry can need it. */
  putDelivery(id: string, delivery: StoredDelivery): void {
    const which = "monitor_id = @id AND parcel IS NOT NULL AND body ->> 'id' = @deliveryId";
    const values = { id, deliveryId: delivery.id, body: JSON.stringify(delivery) };
    this.atomically(() => {
      this.database.prepare(`UPDATE deliveries SET body = @body WHERE ${which}`).run(values);
      const drop = `UPDATE deliveries SET parcel = NULL WHERE ${which} AND (${OPEN} OR ${FAILED}) IS NOT TRUE`;
      this.database.prepare(drop).run(values);
    });
  }

  atomically<T>(action: () => T): T {
    return this.database.atomically(action);
  }

  private select(clause: string, ...values: string[]): MonitorRecord[] {
    const sql = `SELECT body FROM monitors WHERE home = ? ${clause}`;
    return this.database.selectJson(sql, this.home, ...values);
  }
}
