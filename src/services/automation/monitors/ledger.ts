import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../../shared/errors';
import { firstLine } from '../../../shared/format';
import type { MonitorRecord, MonitorStatus, MonitorStore, Shipment, StoredDelivery } from './monitor-store';
import { isRefusedWrite } from '../../platform/database/storage-error';
import { destinationOf } from './config';
import type { Reading } from './sources/source';
import type { Parcel, Receipt } from '../targets/target';

/** Writes the state of a running monitor. Changes to its record are dropped once its revision has changed. */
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

  /** Moves the cursor, logs the delivery and clears the in-flight batch in one transaction. */
  settle({ parcel, events, cursor }: Shipment, receipt: Receipt): void {
    const title = firstLine(events[0]?.title ?? '');
    this.write(({ id, status, config }) => {
      const delivery = { ...receipt, id: parcel.id, at: Date.now(), events: events.length, title };
      if (receipt.removed) this.store.log(id, delivery);
      else this.store.log(id, { ...delivery, status: 'running', destination: destinationOf(config) }, parcel);
      const backlog = Math.max(0, status.backlog - events.length);
      return {
        cursor,
        shipment: undefined,
        status: { ...status, backlog, detail: undefined, failing: undefined },
      };
    });
    this.announce();
  }

  unhandled(): StoredDelivery[] {
    return this.store.unhandled(this.opened.id);
  }

  parcelOf(deliveryId: string): Parcel | undefined {
    return this.store.parcelOf(this.opened.id, deliveryId);
  }

  /** Does nothing unless the delivery is unhandled. */
  amend(deliveryId: string, change: (delivery: StoredDelivery) => Partial<StoredDelivery>): void {
    const changed = (): StoredDelivery | undefined => {
      const before = this.unhandled().find(({ id }) => id === deliveryId);
      const after = before && { ...before, ...change(before) };
      return JSON.stringify(after) === JSON.stringify(before) ? undefined : after;
    };
    // Most calls change nothing, and must not take the write lock.
    if (!changed()) return;
    this.store.atomically(() => {
      const delivery = changed();
      if (delivery) this.store.putDelivery(this.opened.id, delivery);
    });
    this.announce();
  }

  reportSource({ waitsFor, fault }: Pick<Reading, 'waitsFor' | 'fault'>): void {
    const known = this.store.get(this.opened.id)?.status.sourceFault;
    const sourceFault =
      fault === known?.message ? known : fault ? { message: fault, at: Date.now() } : undefined;
    this.report({
      sourceWaitsFor: waitsFor,
      sourceFault,
      ...(sourceFault && sourceFault !== known && { lastError: sourceFault }),
    });
  }

  pause(pausedFor: string): void {
    this.write(({ status }) => ({ paused: true, status: { ...status, pausedFor } }));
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
      // The status is only for display, so a refused write must not stop the monitor.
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
