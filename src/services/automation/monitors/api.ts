import type {
  DeliveryRecord,
  Monitor,
  MonitorConfig,
  MonitorEvent,
  MonitorFinding,
} from '../../../shared/monitors';
import type { Event } from '../../platform/events';

export interface DryRun {
  /** About the target and the cursor, and what is wrong with the source. */
  readonly findings: readonly MonitorFinding[];
  /** What would go out next. */
  readonly events: readonly MonitorEvent[];
}

/** Monitors, shared by every window, the CLI and the service. Bad input throws `InputError`. */
export interface Monitors {
  /** A monitor changed, in this process or another. Fires with its id. */
  readonly onChange: Event<string>;

  list(): Promise<Monitor[]>;
  /** Newest first. */
  deliveries(monitorId: string): DeliveryRecord[];
  /** Adds a monitor, or changes the one with this id. Its cursor stays while its source does. */
  save(config: MonitorConfig, monitorId?: string): Promise<Monitor>;
  setPaused(monitorId: string, paused: boolean): Promise<void>;
  remove(monitorId: string): Promise<void>;
  /** Has the monitor's owner run again the work that failed or waits, or that of one delivery. Resolves with how many. */
  retry(monitorId: string, deliveryId?: string): Promise<number>;
  /** Gives up on the work that failed, or on that of one delivery that failed or waits. Resolves with how many. */
  dismiss(monitorId: string, deliveryId?: string): Promise<number>;

  /** From now on this process runs every enabled monitor that it can, or stands by for it. */
  attend(): void;
  /** Runs a monitor that is not saved, or stands by for it, until aborted. The same source goes on from the same cursor. */
  watch(config: MonitorConfig, signal: AbortSignal, report: (monitor: Monitor) => void): Promise<void>;
  /** Stores events of the editor's for a monitor, from whichever window saw them. */
  push(monitorId: string, events: readonly MonitorEvent[]): Promise<void>;

  /** Neither sends anything nor moves a cursor. */
  dryRun(config: MonitorConfig, monitorId?: string): Promise<DryRun>;
  diagnose(config: MonitorConfig, monitorId?: string): Promise<MonitorFinding[]>;
}
