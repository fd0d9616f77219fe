import type { MonitorEvent, MonitorFinding } from '../../../../shared/monitors';
import type { Disposable } from '../../../platform/events';
import type { FromPlatform } from '../../../platform/platform';

export type HostEnvironment = FromPlatform<'env' | 'userHome'>;

export interface SourceContext extends HostEnvironment, FromPlatform<'data' | 'database'> {
  /** Identifies the monitor's spool, so even an unsaved monitor needs a stable id. */
  readonly monitorId: string;
  /** The monitor's folder, against which relative paths are resolved. */
  readonly folder: string;
}

export interface SourceEvent extends MonitorEvent {
  /** Reading from this cursor gives the events after this one. Only its source understands it. */
  readonly cursor: string;
}

export interface EventPage {
  readonly events: readonly SourceEvent[];
  /** The cursor after these events, and after any filtered-out input that follows them. */
  readonly cursor: string;
  /** Why no more events can come for now, such as a missing file. */
  readonly waitsFor?: string;
  /** A problem that does not stop reading, such as text that does not decode. */
  readonly fault?: string;
}

export type SourceWatch = AsyncDisposable | Disposable;

/** Ordered events from outside. Creating a source opens and starts nothing. */
export interface MonitorSource {
  /** The source's name for the agent and the chat. It is built only from the user's configuration. */
  readonly label: string;
  /** Where a new monitor begins. */
  firstCursor(): Promise<string>;
  /** The cursor after all current events. Implemented only by sources that can find it without reading them all. */
  lastCursor?(): Promise<string>;
  /** Consumes nothing. Throws, naming the cause, while the source cannot be read. */
  read(cursor: string, limit: number): Promise<EventPage>;
  /** Only the process that runs the monitor watches. The source calls `wake` when there may be more to read. */
  watch(wake: () => void, fail: (error: Error) => void): SourceWatch | Promise<SourceWatch>;
  /** Called once Codex has recorded these events, possibly more than once for the same ones. */
  acknowledge?(events: readonly SourceEvent[]): Promise<void>;
  /** Whether the monitor's own work may have caused this event. Assumed true if not implemented. */
  mayBeSelfCaused?(event: SourceEvent): boolean;
  diagnose(): Promise<MonitorFinding[]>;
}
