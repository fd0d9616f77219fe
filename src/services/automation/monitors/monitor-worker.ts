import { messageOf } from '../../../shared/errors';
import type { MonitorConfig } from '../../../shared/monitors';
import type { Event } from '../../platform/events';
import type { FromPlatform } from '../../platform/platform';
import { registerProject } from '../../platform/process/search-path';
import { WakeSignal } from '../../platform/wake-signal';
import type { CodexReadiness, ReadinessState } from '../targets';
import type { DeliveryLoop } from './delivery-loop';

/** A standby is woken when the owner exits. Polling catches a lease that is released without a notification. */
const POLL_MS = 5000;

export function monitorLeaseName(monitorId: string): string {
  return `monitor:${monitorId}`;
}

/** While no process can deliver, a collector runs the source anyway, since some events come only once. */
export type MonitorRole = 'owner' | 'collector';

type Condition = () => boolean | Promise<boolean>;

export interface MonitorWorkerHost extends FromPlatform<'leases' | 'log'> {
  readonly readiness: Pick<CodexReadiness, 'onChange'>;
  /** These events fire when a lease may have become free. */
  readonly leaseEvents: readonly Event<unknown>[];
  /** Whether this process can deliver the next batch. */
  readinessState(): ReadinessState;
  /** Called only after the role's lease has been acquired. */
  createLoop(role: MonitorRole): DeliveryLoop;
  /** Makes every process check the leases again. */
  notify(): void;
  reportNotReady(reason: string): void;
}

/** Runs one monitor in this process whenever this process can and no other does. */
export class MonitorWorker {
  private readonly stopper = new AbortController();
  private readonly ended: Promise<void>;
  private loop?: DeliveryLoop;
  private reportedReason?: string;

  constructor(
    private readonly id: string,
    readonly config: MonitorConfig,
    private readonly host: MonitorWorkerHost,
  ) {
    registerProject(config.folder);
    this.ended = this.run(this.stopper.signal);
  }

  wake(): void {
    this.loop?.onPeerChange();
  }

  /** Resolves once the lease is released. */
  stop(): Promise<void> {
    this.stopper.abort();
    return this.ended;
  }

  private async run(signal: AbortSignal): Promise<void> {
    const { readiness, leaseEvents, log } = this.host;
    const wakeSignal = new WakeSignal(readiness.onChange, ...leaseEvents);
    while (!signal.aborted) {
      try {
        await this.tryAcquire(signal);
      } catch (error) {
        log.warn(`Monitor “${this.config.name}”: ${messageOf(error)}`);
        // Wait the full back-off: our own lease release would wake us at once.
        await new WakeSignal().wait(POLL_MS, signal).catch(() => undefined);
      }
      await wakeSignal.wait(POLL_MS, signal).catch(() => undefined);
    }
    wakeSignal.dispose();
  }

  private async tryAcquire(signal: AbortSignal): Promise<void> {
    const { leases } = this.host;
    // Check the lease first: the readiness check starts Codex, which a standby does not need.
    if (await leases.otherOwner(monitorLeaseName(this.id))) return;
    const { ready, reason } = this.host.readinessState();
    // Report each reason once, or two processes with different reasons would wake each other for ever.
    if (reason && reason !== this.reportedReason) this.host.reportNotReady(reason);
    this.reportedReason = reason;
    if (signal.aborted) return;
    if (ready) await this.withLease(monitorLeaseName(this.id), () => this.runAsOwner(signal));
    else if (reason) await this.withLease(this.collectorLease, () => this.runAsCollector(signal));
  }

  private async runAsOwner(signal: AbortSignal): Promise<void> {
    const { leases } = this.host;
    // A source must not run twice, so wait for the collector to stop.
    const isFree = async (): Promise<boolean> => !(await leases.otherOwner(this.collectorLease));
    if (!(await isFree())) this.host.notify();
    await this.waitUntil(isFree, signal);
    await this.runLoop('owner', () => this.host.readinessState().reason !== undefined, signal);
  }

  private async runAsCollector(signal: AbortSignal): Promise<void> {
    const { leases } = this.host;
    const hasSuccessor = async (): Promise<boolean> =>
      (await leases.isOwned(monitorLeaseName(this.id))) || this.host.readinessState().ready;
    if (!(await hasSuccessor())) await this.runLoop('collector', hasSuccessor, signal);
  }

  private async runLoop(role: MonitorRole, shouldStop: Condition, signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    const finished = new AbortController();
    const combined = AbortSignal.any([signal, finished.signal]);
    this.loop = this.host.createLoop(role);
    const tasks = [this.loop.run(combined), this.waitUntil(shouldStop, combined)];
    await Promise.allSettled(tasks.map((task) => task.finally(() => finished.abort())));
    this.loop = undefined;
    await Promise.all(tasks);
  }

  private async withLease(lease: string, action: () => Promise<void>): Promise<void> {
    let wasOwned = false;
    const run = (): Promise<void> => {
      wasOwned = true;
      return action();
    };
    await this.host.leases.withLease(lease, run).finally(() => wasOwned && this.host.notify());
  }

  /** Also resolves when aborted. */
  private async waitUntil(condition: Condition, signal: AbortSignal): Promise<void> {
    const wakeSignal = new WakeSignal(this.host.readiness.onChange, ...this.host.leaseEvents);
    try {
      while (!signal.aborted && !(await condition()))
        await wakeSignal.wait(POLL_MS, signal).catch(() => undefined);
    } finally {
      wakeSignal.dispose();
    }
  }

  private get collectorLease(): string {
    return `monitor-source:${this.id}`;
  }
}
