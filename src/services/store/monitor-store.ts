import type { DeliveryRecord, Monitor, MonitorConfig } from '../../shared/monitors';
import type { SourceEvent } from '../monitors/sources/source';
import type { Parcel, Receipt } from '../monitors/targets/target';
import type { Database } from './database';

/** The most lines that a monitor's delivery log keeps. */
export const LOG_LENGTH = 200;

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
  deliveries(id: string, limit = LOG_LENGTH): DeliveryRecord[] {
    const sql = 'SELECT body FROM deliveries WHERE monitor_id = ? ORDER BY position DESC LIMIT ?';
    return this.database.bodies(sql, id, limit);
  }

  log(id: string, delivery: DeliveryRecord): void {
    const insert = `INSERT INTO deliveries (monitor_id, position, body)
                    SELECT @id, coalesce(max(position), 0) + 1, @body FROM deliveries WHERE monitor_id = @id
                    RETURNING position`;
    const values = { id, body: JSON.stringify(delivery) };
    const position = this.database.prepare<object, number>(insert).pluck().get(values) ?? 0;
    const trim = 'DELETE FROM deliveries WHERE monitor_id = ? AND position <= ?';
    this.database.prepare(trim).run(id, position - LOG_LENGTH);
  }

  atomically<T>(work: () => T): T {
    return this.database.atomically(work);
  }

  private select(clause: string, ...values: string[]): MonitorRecord[] {
    return this.database.bodies(`SELECT body FROM monitors WHERE home = ? ${clause}`, this.home, ...values);
  }
}
