import { messageOf } from '../../../shared/errors';
import type { MonitorConfig } from '../../../shared/monitors';
import { Bell } from '../../platform/bell';
import { noteProject } from '../../platform/process/search-path';
import type { Event } from '../../platform/events';
import type { Log } from '../../platform/log';
import type { Leases } from '../../platform/peers/leases';
import type { Courier } from './courier';
import type { Readiness, Verdict } from '../targets/readiness';

/** A standby is woken when the owner exits. Polling catches a lease that is released without a notification. */
const LOOK_AGAIN_MS = 5000;

export function leaseOf(monitorId: string): string {
  return `monitor:${monitorId}`;
}

/** While no process can deliver, a collector runs the source anyway, since some events come only once. */
export type Role = 'owner' | 'collector';

type Condition = () => boolean | Promise<boolean>;

export interface AttendantHost {
  readonly leases: Leases;
  readonly readiness: Pick<Readiness, 'onChange'>;
  readonly log: Log;
  /** These events fire when a lease may have become free. */
  readonly onVacancy: readonly Event<unknown>[];
  /** Whether this process can deliver the next batch. */
  verdict(): Verdict;
  /** Called only after the role's lease has been acquired. */
  takeUp(role: Role): Courier;
  /** Makes every process check the leases again. */
  announce(): void;
  unready(reason: string): void;
}

/** Runs one monitor in this process whenever this process can and no other does. */
export class Attendant {
  private readonly stopper = new AbortController();
  private readonly ended: Promise<void>;
  private courier?: Courier;
  private toldReason?: string;

  constructor(
    private readonly id: string,
    readonly config: MonitorConfig,
    private readonly host: AttendantHost,
  ) {
    noteProject(config.folder);
    this.ended = this.attend(this.stopper.signal);
  }

  wake(): void {
    this.courier?.hear();
  }

  /** Resolves once the lease is released. */
  stop(): Promise<void> {
    this.stopper.abort();
    return this.ended;
  }

  private async attend(signal: AbortSignal): Promise<void> {
    const { readiness, onVacancy, log } = this.host;
    const bell = new Bell(readiness.onChange, ...onVacancy);
    while (!signal.aborted) {
      try {
        await this.tryToOwn(signal);
      } catch (error) {
        log.warn(`Monitor “${this.config.name}”: ${messageOf(error)}`);
        // Wait the full back-off: our own lease release would wake us at once.
        await new Bell().wait(LOOK_AGAIN_MS, signal).catch(() => undefined);
      }
      await bell.wait(LOOK_AGAIN_MS, signal).catch(() => undefined);
    }
    bell.dispose();
  }

  private async tryToOwn(signal: AbortSignal): Promise<void> {
    const { leases } = this.host;
    // Check the lease first: the readiness check starts Codex, which a standby does not need.
    if (await leases.otherHolder(leaseOf(this.id))) return;
    const { ready, reason } = this.host.verdict();
    // Report each reason once, or two processes with different reasons would wake each other for ever.
    if (reason && reason !== this.toldReason) this.host.unready(reason);
    this.toldReason = reason;
    if (signal.aborted) return;
    if (ready) await this.holding(leaseOf(this.id), () => this.own(signal));
    else if (reason) await this.holding(this.collectorLease, () => this.collect(signal));
  }

  private async own(signal: AbortSignal): Promise<void> {
    const { leases } = this.host;
    // A source must not run twice, so wait for the collector to stop.
    const isFree = async (): Promise<boolean> => !(await leases.otherHolder(this.collectorLease));
    if (!(await isFree())) this.host.announce();
    await this.until(isFree, signal);
    await this.serve('owner', () => this.host.verdict().reason !== undefined, signal);
  }

  private async collect(signal: AbortSignal): Promise<void> {
    const { leases } = this.host;
    const isRelieved = async (): Promise<boolean> =>
      (await leases.isHeld(leaseOf(this.id))) || this.host.verdict().ready;
    if (!(await isRelieved())) await this.serve('collector', isRelieved, signal);
  }

  private async serve(role: Role, isOver: Condition, signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    const over = new AbortController();
    const either = AbortSignal.any([signal, over.signal]);
    this.courier = this.host.takeUp(role);
    const parts = [this.courier.run(either), this.until(isOver, either)];
    await Promise.allSettled(parts.map((part) => part.finally(() => over.abort())));
    this.courier = undefined;
    await Promise.all(parts);
  }

  private async holding(lease: string, act: () => Promise<void>): Promise<void> {
    const { leases } = this.host;
    if (await leases.acquire(lease)) return;
    try {
      await act();
    } finally {
      leases.release(lease);
      this.host.announce();
    }
  }

  /** Also resolves when aborted. */
  private async until(holds: Condition, signal: AbortSignal): Promise<void> {
    const bell = new Bell(this.host.readiness.onChange, ...this.host.onVacancy);
    try {
      while (!signal.aborted && !(await holds()))
        await bell.wait(LOOK_AGAIN_MS, signal).catch(() => undefined);
    } finally {
      bell.dispose();
    }
  }

  private get collectorLease(): string {
    return `monitor-source:${this.id}`;
  }
}
