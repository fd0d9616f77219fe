import { isDeepStrictEqual } from 'node:util';
import type { MonitorConfig, TargetConfig } from '../../../shared/monitors';
import { Emitter, type Event } from '../../platform/events';
import type { FromPlatform } from '../../platform/platform';
import { SerialQueue } from '../../platform/serial-queue';
import type { JobQueue } from '../jobs';
import type { CodexReadiness, DeliveryTarget } from '../targets';
import { DeliveryLoop } from './delivery-loop';
import { DeliveryTracker } from './delivery-tracker';
import type { DeliveryWork } from './delivery-work';
import { applyMonitorConfig, monitorJobSettings } from './monitor-config';
import { MonitorStateWriter } from './monitor-state-writer';
import type { MonitorStore } from './monitor-store';
import { MonitorWorker, type MonitorRole } from './monitor-worker';
import type { RateLimits } from './rate-limits';
import type { MonitorSource } from './sources/monitor-source';

/** Creates a monitor's source and target, without opening or starting them. */
export interface SourceTargetFactory {
  createSource(id: string, config: MonitorConfig): MonitorSource;
  createTarget(id: string, config: MonitorConfig): DeliveryTarget;
}

export interface SupervisorParts extends SourceTargetFactory, FromPlatform<'leases' | 'peers' | 'log'> {
  readonly store: MonitorStore;
  readonly readiness: CodexReadiness;
  readonly jobs: JobQueue;
  readonly deliveryWork: DeliveryWork;
  /** Each fires with the id of a conversation, run or job that has changed. */
  readonly workChanges: readonly Event<string>[];
  readonly limits: RateLimits;
  readonly maskSecrets: (text: string) => string;
  /** Notifies this process and its peers that a monitor has changed. */
  readonly notify: (id: string) => Promise<unknown>;
}

/** Keeps a worker for each monitor that this process runs or is a standby for. */
export class MonitorSupervisor {
  private readonly workers = new Map<string, { worker: MonitorWorker; revision?: number }>();
  private readonly queue = new SerialQueue();
  private readonly leaseReleased = new Emitter<void>();
  private isStarted = false;
  private closed = false;

  constructor(private readonly services: SupervisorParts) {}

  start(): void {
    this.isStarted = true;
    for (const { id } of this.services.store.all()) void this.sync(id);
  }

  /** Starts, restarts or stops a saved monitor's worker to match its stored record. */
  async sync(id: string): Promise<void> {
    this.leaseReleased.fire();
    if (this.isUpToDate(id)) return;
    await this.queue.run(async () => {
      if (this.isUpToDate(id)) return;
      await this.workers.get(id)?.worker.stop();
      this.workers.delete(id);
      const record = this.closed ? undefined : this.services.store.get(id);
      if (!record || record.paused) return;
      this.workers.set(id, { worker: this.createWorker(id, record.config), revision: record.revision });
    });
  }

  /** Runs an unsaved monitor. Its configuration is stored only once this process acquires the lease. */
  async watch(id: string, config: MonitorConfig, until: Promise<unknown>): Promise<void> {
    if (this.workers.has(id)) throw new Error('This process watches that source already.');
    const worker = this.createWorker(id, config, () =>
      this.services.store.update(id, (record) => applyMonitorConfig(record, config)),
    );
    this.workers.set(id, { worker });
    await until;
    await worker.stop();
    this.workers.delete(id);
  }

  has(id: string): boolean {
    return this.workers.has(id);
  }

  wake(id: string): void {
    this.workers.get(id)?.worker.wake();
  }

  async dispose(): Promise<void> {
    this.closed = true;
    await this.queue.run(() => Promise.all([...this.workers.values()].map(({ worker }) => worker.stop())));
  }

  private isUpToDate(id: string): boolean {
    if (this.closed || !this.isStarted) return true;
    const record = this.services.store.get(id);
    const entry = this.workers.get(id);
    if (record && !record.saved) return true;
    if (!record || record.paused) return entry === undefined;
    return entry?.revision === record.revision && isDeepStrictEqual(entry.worker.config, record.config);
  }

  private createWorker(id: string, config: MonitorConfig, onAcquired?: () => void): MonitorWorker {
    const { store, leases, readiness, peers, log, notify } = this.services;
    return new MonitorWorker(id, config, {
      leases,
      readiness,
      log,
      leaseEvents: [peers.onPeerExit, this.leaseReleased.event],
      readinessState: () => readiness.check(this.nextTarget(id, config)),
      createLoop: (role) => {
        onAcquired?.();
        return this.createLoop(id, config, role);
      },
      notify: () => void notify(id),
      reportNotReady: (unready) => {
        const record = store.get(id);
        if (record) new MonitorStateWriter(store, record, () => void notify(id)).updateStatus({ unready });
      },
    });
  }

  /** A thread target may resolve to one of our conversations. A saved monitor then needs a signed-in process. */
  private nextTarget(id: string, { target }: MonitorConfig): TargetConfig {
    const record = this.services.store.get(id);
    const conversationId = record?.saved ? record.shipment?.sentTo?.conversationId : undefined;
    return conversationId ? { kind: 'conversation', conversationId } : target;
  }

  private createLoop(id: string, config: MonitorConfig, role: MonitorRole): DeliveryLoop {
    const { services } = this;
    const { store, jobs, limits, notify } = services;
    const record = store.get(id);
    const isUpToDate = record && !record.paused && JSON.stringify(record.config) === JSON.stringify(config);
    if (!isUpToDate) throw new Error('The monitor was changed while it was starting.');
    const state = new MonitorStateWriter(store, record, () => void notify(id));
    const source = (): MonitorSource => services.createSource(id, config);
    if (role === 'collector')
      return new DeliveryLoop(config, source, undefined, state, limits, services.maskSecrets);
    state.updateStatus({ unready: undefined, detail: undefined, pausedFor: undefined });
    void notify(id);
    jobs.resume(id, monitorJobSettings(config));
    const tracker = new DeliveryTracker({
      state,
      work: services.deliveryWork,
      changes: services.workChanges,
      target: services.createTarget(id, config),
      config,
    });
    const destination = { target: services.createTarget(id, config), tracker };
    return new DeliveryLoop(config, source, destination, state, limits, services.maskSecrets);
  }
}
