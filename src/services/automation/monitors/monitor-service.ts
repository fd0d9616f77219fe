import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../../shared/errors';
import {
  hasFailed,
  type DeliveryRecord,
  type Monitor,
  type MonitorConfig,
  type MonitorEvent,
  type MonitorFinding,
} from '../../../shared/monitors';
import type { Duties } from '../jobs/duties';
import type { Event } from '../../platform/events';
import { InputError } from '../../platform/input-error';
import { requireFolder } from '../../platform/files/require-folder';
import { Serial } from '../../platform/serial';
import type { MonitorRecord, StoredDelivery } from './monitor-store';
import { describeOutage } from '../jobs/outage';
import type { DryRun, Monitors } from './api';
import type { Attendance, AttendanceServices } from './attendance';
import { leaseOf } from './attendant';
import { checkApart, checkConfig, reconfigured, watchIdOf } from './config';
import type { Doctor } from './doctor';

export interface MonitorServices extends AttendanceServices {
  readonly home: string;
  /** The name under which other processes show this one. */
  readonly label: string;
  readonly attendance: Attendance;
  readonly doctor: Doctor;
  readonly duties: Duties;
  readonly onChange: Event<string>;
  /** Throws if the target is a conversation that does not exist, or a job that could not start. */
  prepareTarget(config: MonitorConfig): Promise<void>;
  spool(id: string, events: readonly MonitorEvent[]): void;
  /** Makes the monitor's owner check its source and its deliveries. */
  readonly wake: (id: string) => Promise<void>;
  clearSpool(id: string): void;
}

export class MonitorService implements Monitors {
  readonly onChange: Event<string>;

  constructor(private readonly services: MonitorServices) {
    this.onChange = services.onChange;
  }

  list(): Promise<Monitor[]> {
    return this.describeAll(this.services.store.all().filter(({ saved }) => saved));
  }

  deliveries(monitorId: string): DeliveryRecord[] {
    return this.services.store.deliveries(monitorId);
  }

  async save(given: MonitorConfig, monitorId?: string): Promise<Monitor> {
    const { store } = this.services;
    const id = monitorId ?? randomUUID();
    const { config, cursor } = await this.accept(id, given);
    await this.change(id, () => {
      for (const other of store.all()) if (other.saved && other.id !== id) checkApart(config, other.config);
      const record = monitorId ? reconfigured(this.require(id), config) : newRecord(id, config, true);
      store.put({ ...record, cursor: record.cursor ?? cursor });
      // Retry waiting deliveries now: the new settings, such as another model, may end the outage.
      for (const delivery of store.unhandled(id))
        if (delivery.status === 'waiting') store.putDelivery(id, { ...delivery, isDue: true });
    });
    return this.describe(this.require(id));
  }

  setPaused(monitorId: string, paused: boolean): Promise<void> {
    return this.change(monitorId, () => {
      const record = this.require(monitorId);
      this.services.store.put({ ...record, paused, status: { ...record.status, pausedFor: undefined } });
    });
  }

  retry(monitorId: string, deliveryId?: string): Promise<number> {
    return this.amend(monitorId, deliveryId, (delivery) => {
      if (delivery.status === 'waiting') return { isDue: true };
      return hasFailed(delivery) ? { status: 'queued', message: undefined } : undefined;
    });
  }

  dismiss(monitorId: string, deliveryId?: string): Promise<number> {
    return this.amend(monitorId, deliveryId, (delivery) =>
      hasFailed(delivery) || (deliveryId && delivery.status !== 'running')
        ? { status: 'dismissed' }
        : undefined,
    );
  }

  async remove(monitorId: string): Promise<void> {
    await this.change(monitorId, () => this.services.store.remove(this.require(monitorId).id));
    this.services.clearSpool(monitorId);
    this.services.work.forget(monitorId);
  }

  attend(): void {
    this.services.attendance.attendAll();
  }

  async watch(given: MonitorConfig, signal: AbortSignal, report: (monitor: Monitor) => void): Promise<void> {
    const { store, attendance, home, log } = this.services;
    const id = watchIdOf(given, home);
    const { config, cursor } = await this.accept(id, given);
    // A monitor that paused itself resumes when it is watched again.
    store.atomically(() =>
      store.put({ ...(store.get(id) ?? { ...newRecord(id, config, false), cursor }), paused: false }),
    );
    let last: Monitor | undefined;
    const look = new Serial().coalesce(async () => {
      const monitor = await this.describe(this.require(id));
      if (!signal.aborted && !isDeepStrictEqual(monitor, last)) report((last = monitor));
    });
    const lookSoon = (): void => void look().catch((error: unknown) => log.warn(messageOf(error)));
    if (signal.aborted) return;
    const listening = this.onChange((changed) => changed === id && lookSoon());
    lookSoon();
    await attendance.watch(id, config, once(signal, 'abort')).finally(() => listening.dispose());
  }

  async push(monitorId: string, events: readonly MonitorEvent[]): Promise<void> {
    this.services.spool(this.require(monitorId).id, events);
    await this.services.wake(monitorId);
  }

  async dryRun(config: MonitorConfig, monitorId?: string): Promise<DryRun> {
    checkConfig(config);
    return this.services.doctor.dryRun(monitorId ?? watchIdOf(config, this.services.home), config);
  }

  async diagnose(config: MonitorConfig, monitorId?: string): Promise<MonitorFinding[]> {
    const { doctor, store, home } = this.services;
    checkConfig(config);
    return doctor.diagnose(monitorId ?? watchIdOf(config, home), config, await this.describeAll(store.all()));
  }

  /** Takes the first cursor now, so that events from before a process starts the monitor are not missed. */
  private async accept(id: string, given: MonitorConfig): Promise<Pick<MonitorRecord, 'config' | 'cursor'>> {
    checkConfig(given);
    // Copy only the configuration: callers may pass a whole `Monitor`, whose state must not be stored.
    const { name, folder, instruction, source, target, mode, variables } = given;
    const config = {
      name: name.trim(),
      folder,
      instruction,
      source,
      target,
      mode,
      ...(variables && { variables }),
    };
    await requireFolder(folder);
    const stream = this.services.sourceOf(id, config);
    await this.services.prepareTarget(config);
    // If the source cannot be read yet, the monitor's owner reports that and retries.
    return { config, cursor: await stream.firstCursor().catch(() => undefined) };
  }

  /** Resolves once every process has applied the change. */
  private async change(id: string, write: () => void): Promise<void> {
    const { store, duties, announce } = this.services;
    store.atomically(() => {
      write();
      duties.mark('monitors', store.anyEnabled());
    });
    await announce(id);
  }

  /** `change` returns undefined for a delivery that it does not apply to. */
  private async amend(
    id: string,
    deliveryId: string | undefined,
    change: (delivery: StoredDelivery) => Partial<StoredDelivery> | undefined,
  ): Promise<number> {
    const { store, announce, wake } = this.services;
    const count = store.atomically(() => {
      const chosen = store
        .unhandled(this.require(id).id)
        .filter((each) => each.id === (deliveryId ?? each.id));
      const changed = chosen.filter(change).map((delivery) => ({ ...delivery, ...change(delivery) }));
      for (const delivery of changed) store.putDelivery(id, delivery);
      return changed.length;
    });
    if (deliveryId && count === 0)
      throw new InputError(`No delivery with the id ${deliveryId} has failed or waits.`);
    await Promise.all([announce(id), wake(id)]);
    return count;
  }

  private require(id: string): MonitorRecord {
    const record = this.services.store.get(id);
    if (!record) throw new InputError('That monitor no longer exists.');
    return record;
  }

  private describeAll(records: readonly MonitorRecord[]): Promise<Monitor[]> {
    return Promise.all(records.map((record) => this.describe(record)));
  }

  private async describe({ id, config, paused, status }: MonitorRecord): Promise<Monitor> {
    const { leases, label, store } = this.services;
    const { backlog, lastError, failing, unready, sourceFault, sourceWaitsFor, pausedFor } = status;
    const unhandled = store.unhandled(id);
    const retrying = unhandled
      .filter((each) => each.status === 'waiting' || each.status === 'queued')
      .reduce((sum, { events }) => sum + events, 0);
    const failed = unhandled.filter(hasFailed).length;
    const monitor = { ...config, id, paused, backlog, retrying, lastError, failed };
    if (paused) return { ...monitor, state: 'paused', detail: pausedFor };
    const other = await leases.otherHolder(leaseOf(id));
    if (!other && !(await leases.isHeld(leaseOf(id))))
      return { ...monitor, state: 'unattended', detail: unready };
    const owned = { ...monitor, owner: other?.label ?? label, ownedHere: !other };
    if (failing) return { ...owned, state: 'failing' };
    const waiting = unhandled.findLast((each) => each.status === 'waiting');
    if (waiting)
      return { ...owned, state: 'waiting', detail: describeOutage(waiting.message), waitsForModel: true };
    const queued = unhandled.find((each) => each.status === 'queued');
    const detail = status.detail ?? queued?.message ?? sourceWaitsFor;
    if (sourceFault) return { ...owned, state: 'failing', detail, lastError: sourceFault };
    if (!detail) return { ...owned, state: 'watching' };
    return { ...owned, state: 'waiting', detail, waitsForSource: detail === sourceWaitsFor };
  }
}

function newRecord(id: string, config: MonitorConfig, saved: boolean): MonitorRecord {
  return { id, config, saved, paused: false, revision: 0, status: { backlog: 0 } };
}
