import type {
  DeliveryRecord,
  Monitor,
  MonitorConfig,
  MonitorEvent,
  MonitorFinding,
} from '../../../shared/monitors';
import type { Event } from '../../platform/events';

export interface MonitorDryRun {
  /** Findings about the target and the cursor, plus any problems with the source. */
  readonly findings: readonly MonitorFinding[];
  /** The events that would be delivered next. */
  readonly events: readonly MonitorEvent[];
}

/** Monitors, shared by every window, the CLI and the service. Bad input throws `InputError`. */
export interface Monitors {
  /** A monitor changed, in this process or another. Fires with its id. */
  readonly onChange: Event<string>;

  list(): Promise<Monitor[]>;
  /** Newest first. */
  deliveries(monitorId: string): DeliveryRecord[];
  /** Adds a monitor, or changes the one with this id. The cursor is kept unless the source changes. */
  save(config: MonitorConfig, monitorId?: string): Promise<Monitor>;
  setPaused(monitorId: string, paused: boolean): Promise<void>;
  remove(monitorId: string): Promise<void>;
  /** Asks the monitor's owner to retry one delivery, or all that failed or wait. Resolves with the count. */
  retry(monitorId: string, deliveryId?: string): Promise<number>;
  /** Gives up on all failed deliveries, or on one that failed or waits. Resolves with the count. */
  dismiss(monitorId: string, deliveryId?: string): Promise<number>;

  /** From now on this process runs each enabled monitor that it can, or is a standby for it. */
  start(): void;
  /** Runs an unsaved monitor, or is a standby for it, until aborted. The same source resumes from its cursor. */
  watch(config: MonitorConfig, signal: AbortSignal, report: (monitor: Monitor) => void): Promise<void>;
  /** Stores editor events for a monitor. Any window may call this, not only the monitor's owner. */
  push(monitorId: string, events: readonly MonitorEvent[]): Promise<void>;

  /** Neither sends anything nor moves a cursor. */
  dryRun(config: MonitorConfig, monitorId?: string): Promise<MonitorDryRun>;
  diagnose(config: MonitorConfig, monitorId?: string): Promise<MonitorFinding[]>;
}
