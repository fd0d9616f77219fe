import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../../shared/errors';
import { firstLine } from '../../../shared/format';
import { isRefusedWrite } from '../../platform/database/storage-error';
import type { DeliveryReceipt, EventBatch } from '../targets';
import { targetKey } from './monitor-config';
import type {
  InFlightBatch,
  MonitorRecord,
  MonitorStatus,
  MonitorStore,
  StoredDelivery,
} from './monitor-store';
import type { EventPage } from './sources/monitor-source';

/** Writes the state of a running monitor. Changes to its record are dropped once its revision has changed. */
export class MonitorStateWriter {
  constructor(
    private readonly store: MonitorStore,
    private readonly initial: MonitorRecord,
    private readonly notify: () => void,
  ) {}

  read(): MonitorRecord {
    const record = this.store.get(this.initial.id);
    if (record?.revision !== this.initial.revision) throw new Error('The monitor was changed or removed.');
    return record;
  }

  /** Newest first. */
  deliveryTimes(limit: number): number[] {
    return this.store.deliveries(this.initial.id, limit).map(({ at }) => at);
  }

  setCursor(cursor: string): void {
    this.write(() => ({ cursor }));
  }

  setInFlight(inFlight: InFlightBatch): void {
    this.write(() => ({ shipment: inFlight }));
  }

  /** Moves the cursor, logs the delivery and clears the in-flight batch in one transaction. */
  recordDelivery({ parcel: batch, events, cursor }: InFlightBatch, receipt: DeliveryReceipt): void {
    const title = firstLine(events[0]?.title ?? '');
    this.write(({ id, status, config }) => {
      const delivery = { ...receipt, id: batch.id, at: Date.now(), events: events.length, title };
      if (receipt.removed) this.store.addDelivery(id, delivery);
      else
        this.store.addDelivery(id, { ...delivery, status: 'running', destination: targetKey(config) }, batch);
      const backlog = Math.max(0, status.backlog - events.length);
      const cleared = { ...status, backlog, detail: undefined, failing: undefined };
      return { cursor, shipment: undefined, status: cleared };
    });
    this.notify();
  }

  unhandled(): StoredDelivery[] {
    return this.store.unhandled(this.initial.id);
  }

  getBatch(deliveryId: string): EventBatch | undefined {
    return this.store.getBatch(this.initial.id, deliveryId);
  }

  /** Does nothing unless the delivery is unhandled. */
  updateDelivery(deliveryId: string, change: (delivery: StoredDelivery) => Partial<StoredDelivery>): void {
    const changed = (): StoredDelivery | undefined => {
      const before = this.unhandled().find(({ id }) => id === deliveryId);
      const after = before && { ...before, ...change(before) };
      return JSON.stringify(after) === JSON.stringify(before) ? undefined : after;
    };
    // Most calls change nothing, and must not take the write lock.
    if (!changed()) return;
    this.store.atomically(() => {
      const delivery = changed();
      if (delivery) this.store.putDelivery(this.initial.id, delivery);
    });
    this.notify();
  }

  updateSourceStatus({ waitsFor, fault }: Pick<EventPage, 'waitsFor' | 'fault'>): void {
    const known = this.store.get(this.initial.id)?.status.sourceFault;
    const newFault = fault ? { message: fault, at: Date.now() } : undefined;
    const sourceFault = fault === known?.message ? known : newFault;
    const isNew = sourceFault && sourceFault !== known;
    this.updateStatus({ sourceWaitsFor: waitsFor, sourceFault, ...(isNew && { lastError: sourceFault }) });
  }

  pause(pausedFor: string): void {
    this.write(({ status }) => ({ paused: true, status: { ...status, pausedFor } }));
    this.notify();
  }

  updateStatus(change: Partial<MonitorStatus>): void {
    const current = this.store.get(this.initial.id)?.status;
    const isChanged = ([key, value]: [string, unknown]): boolean =>
      !isDeepStrictEqual(current?.[key as keyof MonitorStatus], value);
    if (!Object.entries(change).some(isChanged)) return;
    try {
      this.write(({ status }) => ({ status: { ...status, ...change } }));
      this.notify();
    } catch (error) {
      // The status is only for display, so a refused write must not stop the monitor.
      if (!isRefusedWrite(error)) throw error;
    }
  }

  recordError(error: unknown): void {
    const lastError = { message: messageOf(error), at: Date.now() };
    this.updateStatus({ failing: true, detail: undefined, lastError });
  }

  private write(change: (record: MonitorRecord) => Partial<MonitorRecord>): void {
    const { id, revision } = this.initial;
    this.store.update(id, (record) => (record.revision === revision ? change(record) : {}));
  }
}
