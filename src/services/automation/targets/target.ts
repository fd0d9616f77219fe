import type { DeliveryRecord, EventMark, MonitorConfig, MonitorFinding } from '../../../shared/monitors';

/** One or more events as one message. Stored before it is sent, and never changed afterwards. */
export interface Parcel {
  /** The client id under which Codex records it. */
  readonly id: string;
  /** The source's label. */
  readonly label: string;
  /** The notice and the user's instruction. It quotes nothing of the events. */
  readonly text: string;
  /** A heartbeat has neither of these two. */
  readonly untrusted?: string;
  readonly event?: EventMark;
  readonly mode: MonitorConfig['mode'];
  readonly variables?: MonitorConfig['variables'];
}

export type Receipt = Pick<
  DeliveryRecord,
  'workId' | 'conversationId' | 'runId' | 'threadId' | 'endpoint' | 'removed'
>;

export interface Attempt {
  readonly signal: AbortSignal;
  /** Where an earlier attempt, perhaps by a process that was killed, sent it. History there may hold it. */
  readonly sentTo?: Receipt;
  /** Call it before sending. It is stored, and comes back as `sentTo`. */
  sending(to: Receipt): void;
  /** Says why the parcel cannot go out yet. */
  waiting(reason: string): void;
  /** Resolves when the monitor lets new work start. What has happened while the parcel waited may hold it back. */
  admitted?(): Promise<void>;
}

/** The monitor or schedule that a target serves. */
export interface TargetOwner {
  readonly id: string;
  readonly folder: string;
  readonly target: MonitorConfig['target'];
  /** Our own tools, for the conversations that it starts. */
  readonly tools?: readonly string[];
}

export interface Target {
  /** Resolves once Codex has recorded the parcel, which it does once however often this is called. */
  deliver(parcel: Parcel, attempt: Attempt): Promise<Receipt>;
  /** Which of the user's limits keeps work from starting or going on now. */
  obstacle?(): string | undefined;
  /** Says where a parcel would go now, and sends nothing. */
  diagnose(): Promise<MonitorFinding[]>;
  dispose(): Promise<void>;
}
