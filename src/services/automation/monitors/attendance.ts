import { isDeepStrictEqual } from 'node:util';
import type { MonitorConfig, TargetConfig } from '../../../shared/monitors';
import { Emitter, type Event } from '../../platform/events';
import type { Log } from '../../platform/log';
import type { Peers } from '../../platform/peers/peers';
import { Serial } from '../../platform/serial';
import type { Leases } from '../../platform/peers/leases';
import type { MonitorStore } from './monitor-store';
import type { Work } from '../jobs/work';
import { Attendant, type Role } from './attendant';
import { reconfigured, workSettingsOf } from './config';
import { Courier } from './courier';
import type { DeliveryWork } from './delivery-work';
import { Ledger } from './ledger';
import type { Pace } from './pace';
import type { Readiness } from '../targets/readiness';
import type { Source } from './sources/source';
import type { Target } from '../targets/target';
import { WorkTracker } from './work-tracker';

/** Creates a monitor's source and target, without opening or starting them. */
export interface Ends {
  sourceOf(id: string, config: MonitorConfig): Source;
  targetOf(id: string, config: MonitorConfig): Target;
}

export interface AttendanceServices extends Ends {
  readonly store: MonitorStore;
  readonly leases: Leases;
  readonly peers: Peers;
  readonly readiness: Readiness;
  readonly work: Work;
  readonly deliveryWork: DeliveryWork;
  /** Each fires with the id of a conversation, run or job that has changed. */
  readonly workChanges: readonly Event<string>[];
  readonly pace: Pace;
  readonly maskSecrets: (text: string) => string;
  readonly log: Log;
  /** Notifies this process and its peers that a monitor has changed. */
  readonly announce: (id: string) => Promise<unknown>;
}

/** Keeps a worker for each monitor that this process runs or is a standby for. */
export class Attendance {
  private readonly attendants = new Map<string, { attendant: Attendant; revision?: number }>();
  private readonly serial = new Serial();
  private readonly vacated = new Emitter<void>();
  private attends = false;
  private closed = false;

  constructor(private readonly services: AttendanceServices) {}

  attendAll(): void {
    this.attends = true;
    for (const { id } of this.services.store.all()) void this.follow(id);
  }

  /** Starts, restarts or stops a saved monitor's worker to match its stored record. */
  async follow(id: string): Promise<void> {
    this.vacated.fire();
    if (this.isCurrent(id)) return;
    await this.serial.run(async () => {
      if (this.isCurrent(id)) return;
      await this.attendants.get(id)?.attendant.stop();
      this.attendants.delete(id);
      const record = this.closed ? undefined : this.services.store.get(id);
      if (!record || record.paused) return;
      this.attendants.set(id, { attendant: this.attend(id, record.config), revision: record.revision });
    });
  }

  /** Runs an unsaved monitor. Its configuration is stored only once this process acquires the lease. */
  async watch(id: string, config: MonitorConfig, until: Promise<unknown>): Promise<void> {
    if (this.attendants.has(id)) throw new Error('This process watches that source already.');
    const attendant = this.attend(id, config, () =>
      this.services.store.update(id, (record) => reconfigured(record, config)),
    );
    this.attendants.set(id, { attendant });
    await until;
    await attendant.stop();
    this.attendants.delete(id);
  }

  has(id: string): boolean {
    return this.attendants.has(id);
  }

  wake(id: string): void {
    this.attendants.get(id)?.attendant.wake();
  }

  async dispose(): Promise<void> {
    this.closed = true;
    await this.serial.run(() =>
      Promise.all([...this.attendants.values()].map(({ attendant }) => attendant.stop())),
    );
  }

  private isCurrent(id: string): boolean {
    if (this.closed || !this.attends) return true;
    const record = this.services.store.get(id);
    const here = this.attendants.get(id);
    if (record && !record.saved) return true;
    if (!record || record.paused) return here === undefined;
    return here?.revision === record.revision && isDeepStrictEqual(here.attendant.config, record.config);
  }

  private attend(id: string, config: MonitorConfig, onOwning?: () => void): Attendant {
    const { store, leases, readiness, peers, log, announce } = this.services;
    return new Attendant(id, config, {
      leases,
      readiness,
      log,
      onVacancy: [peers.onGone, this.vacated.event],
      verdict: () => readiness.for(this.nextTarget(id, config)),
      takeUp: (role) => {
        onOwning?.();
        return this.takeUp(id, config, role);
      },
      announce: () => void announce(id),
      unready: (unready) => {
        const record = store.get(id);
        if (record) new Ledger(store, record, () => void announce(id)).report({ unready });
      },
    });
  }

  /** A thread target may resolve to one of our conversations. A saved monitor then needs a signed-in process. */
  private nextTarget(id: string, { target }: MonitorConfig): TargetConfig {
    const record = this.services.store.get(id);
    const conversationId = record?.saved ? record.shipment?.sentTo?.conversationId : undefined;
    return conversationId ? { kind: 'conversation', conversationId } : target;
  }

  private takeUp(id: string, config: MonitorConfig, role: Role): Courier {
    const { services } = this;
    const { store, work, pace, announce } = services;
    const record = store.get(id);
    const isCurrent = record && !record.paused && JSON.stringify(record.config) === JSON.stringify(config);
    if (!isCurrent) throw new Error('The monitor was changed while it was starting.');
    const ledger = new Ledger(store, record, () => void announce(id));
    const source = (): Source => services.sourceOf(id, config);
    if (role === 'collector')
      return new Courier(config, source, undefined, ledger, pace, services.maskSecrets);
    ledger.report({ unready: undefined, detail: undefined, pausedFor: undefined });
    void announce(id);
    work.resume(id, workSettingsOf(config));
    const tracker = new WorkTracker({
      ledger,
      work: services.deliveryWork,
      changes: services.workChanges,
      target: services.targetOf(id, config),
      config,
    });
    const destination = { target: services.targetOf(id, config), tracker };
    return new Courier(config, source, destination, ledger, pace, services.maskSecrets);
  }
}
