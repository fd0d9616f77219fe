import { messageOf } from '../../../shared/errors';
import type { MonitorConfig } from '../../../shared/monitors';
import { Bell } from '../../platform/bell';
import { noteProject } from '../../platform/process/search-path';
import type { Event } from '../../platform/events';
import type { Log } from '../../platform/log';
import type { Leases } from '../../platform/peers/leases';
import type { Courier } from './courier';
import type { Readiness, Verdict } from '../targets/readiness';

/** A standby is woken when the owner ends. This catches one that lets go without a word. */
const LOOK_AGAIN_MS = 5000;

export function leaseOf(monitorId: string): string {
  return `monitor:${monitorId}`;
}

/** While no process can deliver, one collects: it runs the source, since some events come only once. */
export type Role = 'owner' | 'collector';

type Condition = () => boolean | Promise<boolean>;

export interface AttendantHost {
  readonly leases: Leases;
  readonly readiness: Pick<Readiness, 'onChange'>;
  readonly log: Log;
  /** The lease may have become free. */
  readonly onVacancy: readonly Event<unknown>[];
  /** Whether this process can deliver what is next. */
  verdict(): Verdict;
  /** Called with the role's lease held. */
  takeUp(role: Role): Courier;
  /** Has every process look at the leases again. */
  announce(): void;
  unready(reason: string): void;
}

/** Runs one monitor in this process whenever no other does, and this one is able to. */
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

  /** Resolves when the lease is free. */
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
        // Not on the bell, which its own release has just rung.
        await new Bell().wait(LOOK_AGAIN_MS, signal).catch(() => undefined);
      }
      await bell.wait(LOOK_AGAIN_MS, signal).catch(() => undefined);
    }
    bell.dispose();
  }

  private async tryToOwn(signal: AbortSignal): Promise<void> {
    const { leases } = this.host;
    // A standby starts no Codex.
    if (await leases.otherHolder(leaseOf(this.id))) return;
    const { ready, reason } = this.host.verdict();
    // Only once, or two processes with different reasons would wake each other for ever.
    if (reason && reason !== this.toldReason) this.host.unready(reason);
    this.toldReason = reason;
    if (signal.aborted) return;
    if (ready) await this.holding(leaseOf(this.id), () => this.own(signal));
    else if (reason) await this.holding(this.collectorLease, () => this.collect(signal));
  }

  private async own(signal: AbortSignal): Promise<void> {
    const { leases } = this.host;
    // A source must not run twice, so the collector ends first.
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
