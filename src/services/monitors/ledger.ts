import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../shared/errors';
import { firstLine } from '../../shared/format';
import type { MonitorRecord, MonitorStatus, MonitorStore, Shipment } from '../store/monitor-store';
import { isRefusedWrite } from '../store/storage-error';
import type { Receipt } from './targets/target';

/** What the owner of a monitor writes. Once the monitor is removed or given another source or target, nothing is. */
export class Ledger {
  constructor(
    private readonly store: MonitorStore,
    private readonly opened: MonitorRecord,
    private readonly announce: () => void,
  ) {}

  read(): MonitorRecord {
    const record = this.store.get(this.opened.id);
    if (record?.revision !== this.opened.revision) throw new Error('The monitor was changed or removed.');
    return record;
  }

  /** Newest first. */
  deliveryTimes(limit: number): number[] {
    return this.store.deliveries(this.opened.id, limit).map(({ at }) => at);
  }

  moveTo(cursor: string): void {
    this.write(() => ({ cursor }));
  }

  ship(shipment: Shipment): void {
    this.write(() => ({ shipment }));
  }

  /** The cursor, the log and the parcel change together. */
  settle({ parcel, events, cursor }: Shipment, receipt: Receipt): void {
    const title = firstLine(events[0]?.title ?? '');
    this.write(({ id, status }) => {
      this.store.log(id, { ...receipt, id: parcel.id, at: Date.now(), events: events.length, title });
      const backlog = Math.max(0, status.backlog - events.length);
      return { cursor, shipment: undefined, status: { backlog, lastError: status.lastError } };
    });
    this.announce();
  }

  report(change: Partial<MonitorStatus>): void {
    const current = this.store.get(this.opened.id)?.status;
    const isNews = ([key, value]: [string, unknown]): boolean =>
      !isDeepStrictEqual(current?.[key as keyof MonitorStatus], value);
    if (!Object.entries(change).some(isNews)) return;
    try {
      this.write(({ status }) => ({ status: { ...status, ...change } }));
      this.announce();
    } catch (error) {
      // It is only for show, and must not end the watching.
      if (!isRefusedWrite(error)) throw error;
    }
  }

  fail(error: unknown): void {
    const lastError = { message: messageOf(error), at: Date.now() };
    this.report({ failing: true, detail: undefined, lastError });
  }

  private write(change: (record: MonitorRecord) => Partial<MonitorRecord>): void {
    const { id, revision } = this.opened;
    this.store.update(id, (record) => (record.revision === revision ? change(record) : {}));
  }
}
