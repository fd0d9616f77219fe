import type { DeliveryRecord, EventSummary, MonitorConfig, MonitorFinding } from '../../../shared/monitors';

/** One or more events as one message. Stored before it is sent, and never changed afterwards. */
export interface EventBatch {
  /** The client id under which Codex records the message. */
  readonly id: string;
  readonly label: string;
  /** The notice and the user's instruction. It quotes nothing of the events. */
  readonly text: string;
  /** For a job: the monitor's name, and the instruction without the notice. */
  readonly job?: { readonly name: string; readonly instruction: string };
  /** Absent for a heartbeat, as is `event`. */
  readonly untrusted?: string;
  readonly event?: EventSummary;
  readonly mode: MonitorConfig['mode'];
  readonly variables?: MonitorConfig['variables'];
}

export type DeliveryReceipt = Pick<
  DeliveryRecord,
  'workId' | 'conversationId' | 'runId' | 'threadId' | 'endpoint' | 'removed'
>;

export interface DeliveryAttempt {
  readonly signal: AbortSignal;
  /** Where an earlier attempt, perhaps by a killed process, sent the batch. That thread may already have it. */
  readonly sentTo?: DeliveryReceipt;
  /** Call this before sending. `to` is stored, and a later attempt gets it as `sentTo`. */
  sending(to: DeliveryReceipt): void;
  /** Reports why the batch cannot be sent yet. */
  waiting(reason: string): void;
  /** Resolves when the monitor allows new work. An outage or loop check may have begun while the batch waited. */
  waitUntilAllowed?(): Promise<void>;
}

/** The monitor or schedule that a target serves. */
export interface TargetOwner {
  readonly id: string;
  readonly folder: string;
  readonly target: MonitorConfig['target'];
  /** The Wheelhouse tools for the conversations that the target starts. */
  readonly tools?: readonly string[];
}

export interface DeliveryTarget {
  /** Resolves once Codex has recorded the batch. Repeated calls record it only once. */
  deliver(batch: EventBatch, attempt: DeliveryAttempt): Promise<DeliveryReceipt>;
  /** Which of the user's limits keeps work from starting or continuing now, if any. */
  blockedReason?(): Promise<string | undefined>;
  /** Reports where a batch would go now, without sending anything. */
  diagnose(): Promise<MonitorFinding[]>;
  dispose(): Promise<void>;
}
