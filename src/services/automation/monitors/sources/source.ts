import type { MonitorEvent, MonitorFinding, SourceConfig } from '../../../../shared/monitors';
import type { DataFolder } from '../../../platform/files/data-folder';
import type { Disposable } from '../../../platform/events';
import type { Database } from '../../../platform/database/database';

export type ConfigOf<Kind> = Extract<SourceConfig, { kind: Kind }>;

export interface Surroundings {
  readonly env: NodeJS.ProcessEnv;
  readonly userHome: string;
}

export interface SourceContext extends Surroundings {
  /** Names the monitor's spool. A monitor that is not saved needs one that stays the same, too. */
  readonly monitorId: string;
  /** The monitor's. Relative paths count from it. */
  readonly folder: string;
  readonly data: DataFolder;
  readonly database: Database;
}

export interface SourceEvent extends MonitorEvent {
  /** Reading from this cursor gives the events after this one. Only its source understands it. */
  readonly cursor: string;
}

export interface Reading {
  readonly events: readonly SourceEvent[];
  /** Past these events, and past whatever was filtered out behind them. */
  readonly cursor: string;
  /** Why no more can come for now, such as a file that is missing. */
  readonly waitsFor?: string;
  /** What is wrong although reading goes on, such as text that does not decode. */
  readonly fault?: string;
}

export type Watch = AsyncDisposable | Disposable;

/** Ordered events from outside. Making one opens and starts nothing. */
export interface Source {
  /** Names the source to the agent and in the chat, from the user's configuration alone. */
  readonly label: string;
  /** Where a new monitor begins. */
  firstCursor(): Promise<string>;
  /** Behind all that it has now. Only for a source that can find that without reading it all. */
  lastCursor?(): Promise<string>;
  /** Consumes nothing. Throws, naming the cause, while the source cannot be read. */
  read(cursor: string, limit: number): Promise<Reading>;
  /** Only the monitor's owner watches. `wake` says that there may be more to read. */
  watch(wake: () => void, fail: (error: Error) => void): Watch | Promise<Watch>;
  /** Codex has recorded these events. May be called again for the same ones. */
  acknowledge?(events: readonly SourceEvent[]): Promise<void>;
  /** Whether the monitor's own work may have caused this event. Without it, any may be. */
  mayBeOwn?(event: SourceEvent): boolean;
  /** Changes nothing. */
  diagnose(): Promise<MonitorFinding[]>;
}
