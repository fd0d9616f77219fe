import type { DeliveryRecord, Monitor, MonitorConfig } from '../../../shared/monitors';
import type { SourceEvent } from './sources/source';
import type { Parcel, Receipt } from '../targets/target';
import type { Database } from '../../platform/database/database';

/** The most lines that a monitor's delivery log keeps. */
export const LOG_LENGTH = 200;
/** A line whose work failed stays until this many have followed it. */
const FAILED_LOG_LENGTH = 5000;
const OPEN = "body ->> 'status' IN ('running', 'waiting', 'queued')";
const FAILED = "body ->> 'status' IN ('failed', 'stopped', 'needsPerson')";

export interface StoredDelivery extends DeliveryRecord {
  /** The id under which it was last sent, if not its own. */
  readonly messageId?: string;
  /** Stands for the target that the monitor had then. */
  readonly destination?: string;
  /** It is being sent again. */
  readonly resend?: { readonly id: string; readonly sentTo?: Receipt };
  /** When the outage began, and when its work was last tried. */
  readonly waitingSince?: number;
  readonly triedAt?: number;
  /** A person has asked for the next try now. */
  readonly isDue?: boolean;
  /** The model has answered later work, so another failure is this work's own and no outage. */
  readonly isOvertaken?: boolean;
  /** Only a retry can change its status. */
  readonly isFinal?: boolean;
}

/** The one parcel of a monitor that is on its way. */
export interface Shipment {
  readonly parcel: Parcel;
  readonly events: readonly SourceEvent[];
  /** Where the monitor stands once the parcel is recorded. */
  readonly cursor: string;
  readonly sentTo?: Receipt;
}

/** What the process that runs a monitor tells the others. */
export interface MonitorStatus extends Pick<Monitor, 'backlog' | 'detail' | 'lastError'> {
  /** The last error still holds. */
  readonly failing?: boolean;
  /** Why the last process that would have run it could not. */
  readonly unready?: string;
  /** What its source waits for, and what is wrong with it although it can be read. */
  readonly sourceWaitsFor?: string;
  readonly sourceFault?: Monitor['lastError'];
  /** Why it paused itself. */
  readonly pausedFor?: string;
}

export interface MonitorRecord {
  readonly id: string;
  readonly config: MonitorConfig;
  /** False for one that lasts only as long as the command that watches. */
  readonly saved: boolean;
  readonly paused: boolean;
  /** Rises when the source or the target is replaced. What was begun under an earlier one is void. */
  readonly revision: number;
  /** Absent until the source could be read. */
  readonly cursor?: string;
  readonly shipment?: Shipment;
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

  /** In any Codex home. */
  anyEnabled(): boolean {
    const sql = "SELECT 1 FROM monitors WHERE body ->> 'saved' AND NOT body ->> 'paused'";
    return this.database.prepare(sql).get() !== undefined;
  }

  put(record: MonitorRecord): void {
    const sql = `INSERT INTO monitors (id, home, body) VALUES (?, ?, ?)
                 ON CONFLICT (id) DO UPDATE SET body = excluded.body`;
    this.database.prepare(sql).run(record.id, this.home, JSON.stringify(record));
  }

  /** Does nothing to a monitor that is gone. Whatever `change` writes to the database joins the transaction. */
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
    return this.database.bodies(sql, id, limit);
  }

  /** Those whose work is under way, waits or has failed. Oldest first. */
  unhandled(id: string): StoredDelivery[] {
    const sql = 'SELECT body FROM deliveries WHERE monitor_id = ? AND parcel IS NOT NULL ORDER BY position';
    return this.database.bodies(sql, id);
  }

  parcelOf(id: string, deliveryId: string): Parcel | undefined {
    const sql =
      "SELECT parcel FROM deliveries WHERE monitor_id = ? AND parcel IS NOT NULL AND body ->> 'id' = ?";
    return this.database.bodies<Parcel>(sql, id, deliveryId)[0];
  }

  /** With a parcel, the delivery counts as unhandled. */
  log(id: string, delivery: StoredDelivery, parcel?: Parcel): void {
    const insert = `INSERT INTO deliveries (monitor_id, position, body, parcel)
                    SELECT @id, coalesce(max(position), 0) + 1, @body, @parcel FROM deliveries WHERE monitor_id = @id
                    RETURNING position`;
    const values = { id, body: JSON.stringify(delivery), parcel: parcel ? JSON.stringify(parcel) : null };
    const position = this.database.prepare<object, number>(insert).pluck().get(values) ?? 0;
    const trim = `DELETE FROM deliveries WHERE monitor_id = ? AND position <= ?
                  AND (parcel IS NULL OR (position <= ? AND ${FAILED}))`;
    this.database.prepare(trim).run(id, position - LOG_LENGTH, position - FAILED_LOG_LENGTH);
  }

  /** Replaces an unhandled delivery. Its parcel goes once no retry can need it. */
  putDelivery(id: string, delivery: StoredDelivery): void {
    const which = "monitor_id = @id AND parcel IS NOT NULL AND body ->> 'id' = @deliveryId";
    const values = { id, deliveryId: delivery.id, body: JSON.stringify(delivery) };
    this.atomically(() => {
      this.database.prepare(`UPDATE deliveries SET body = @body WHERE ${which}`).run(values);
      const drop = `UPDATE deliveries SET parcel = NULL WHERE ${which} AND (${OPEN} OR ${FAILED}) IS NOT TRUE`;
      this.database.prepare(drop).run(values);
    });
  }

  atomically<T>(work: () => T): T {
    return this.database.atomically(work);
  }

  private select(clause: string, ...values: string[]): MonitorRecord[] {
    return this.database.bodies(`SELECT body FROM monitors WHERE home = ? ${clause}`, this.home, ...values);
  }
}
