import type { Access } from './conversation';
import type { OnApproval } from './prompts';
import type { SourceConfig, SourceKind } from './monitor-sources';

/** The settings of a job that a monitor or schedule starts. Only the user sets them. */
export interface JobConfig {
  readonly model?: string;
  readonly effort?: string;
  readonly access: Access;
  /** The path of a verification profile. With it, the job is a gated run. */
  readonly profile?: string;
  readonly worktree?: boolean;
  /** The worktree starts from the newest commit of the remote branch that this branch follows. Saving turns `true` into the checkout's branch. */
  readonly fetch?: boolean | string;
  /** Without it, the job waits. */
  readonly onApproval?: OnApproval;
  /** A gated run that passes is committed to a new branch, whose name begins with this. */
  readonly branch?: string;
  /** That branch is pushed, and a draft pull request is opened. */
  readonly pullRequest?: boolean;
  readonly allowExistingFailures?: boolean;
  readonly requireProof?: boolean;
  /** False to do without the reviewer. */
  readonly review?: boolean;
}

export const DEFAULT_BRANCH_PREFIX = 'wheelhouse/';

export type TargetConfig =
  | { readonly kind: 'conversation'; readonly conversationId: string }
  | {
      /** A new conversation or gated run for each event. */
      readonly kind: 'work';
      readonly work: JobConfig;
      readonly maxConcurrent: number;
      readonly dailyTokens?: number;
    }
  | {
      /** A thread found by its id or else by the monitor's folder, in our conversations or on external servers. */
      readonly kind: 'thread';
      readonly server: 'auto' | 'app' | 'managed' | { readonly endpoint: string };
      readonly threadId?: string;
    };

export const DELIVERY_MODES = ['auto', 'start', 'steer'] as const;

export interface MonitorConfig {
  readonly name: string;
  /** An absolute path. The command runs here, jobs start here, and the thread is looked up by it. */
  readonly folder: string;
  /** The user's own words, which go with each delivery. */
  readonly instruction: string;
  readonly source: SourceConfig;
  readonly target: TargetConfig;
  /** Environment variables that the agent gets even though they look like secrets. */
  readonly variables?: readonly string[];
  /** `auto` steers a running turn or starts one. `start` waits to start its own, and `steer` only steers. */
  readonly mode: (typeof DELIVERY_MODES)[number];
}

/** Every field comes from outside, and is untrusted. */
export interface MonitorEvent {
  /** The same whenever the source yields this event again. */
  readonly id: string;
  /** Epoch milliseconds. */
  readonly at: number;
  readonly title: string;
  readonly body: string;
  readonly metadata?: Readonly<Record<string, string>>;
}

/** What the chat's collapsed card shows for a delivery. */
export interface EventSummary {
  readonly source: SourceKind;
  readonly count: number;
}

/** Parses a delivery's events from its untrusted text. */
export function parseEvents(untrusted: string): MonitorEvent[] {
  return JSON.parse(untrusted) as MonitorEvent[];
}

export interface Monitor extends MonitorConfig {
  readonly id: string;
  readonly paused: boolean;
  /** `waiting` has events that cannot go out yet, and `unattended` is enabled with no process to run it. */
  readonly state: 'watching' | 'waiting' | 'failing' | 'paused' | 'unattended';
  /** Why the monitor is waiting, or why it paused itself. */
  readonly detail?: string;
  /** The label of the process that runs the monitor. */
  readonly owner?: string;
  readonly ownedHere?: boolean;
  readonly backlog: number;
  /** How many events have left the backlog, but whose work waits for the model or for a retry. */
  readonly retrying: number;
  /** The monitor is waiting because the model is down or out of quota. */
  readonly waitsForModel?: boolean;
  /** With `waitsForModel`: the quota resets, and the work then goes on by itself. */
  readonly waitsForQuota?: boolean;
  /** The monitor is waiting because its file is missing. */
  readonly waitsForSource?: boolean;
  /** How many deliveries have work that ended unfinished, and that nobody has retried or dismissed. */
  readonly failed: number;
  readonly lastError?: { readonly message: string; readonly at: number };
}

/** The status of a delivery's work. `waiting` means waiting for the model, and `queued` waiting for a retry. */
export type DeliveryStatus =
  'running' | 'waiting' | 'queued' | 'handled' | 'failed' | 'stopped' | 'needsPerson' | 'dismissed';

/** Whether the delivery's work ended unfinished, so that only a person can start it again. */
export function hasFailed({ status }: Pick<DeliveryRecord, 'status'>): boolean {
  return status === 'failed' || status === 'stopped' || status === 'needsPerson';
}

/** An entry in a monitor's delivery log. */
export interface DeliveryRecord {
  readonly id: string;
  readonly at: number;
  readonly events: number;
  readonly title: string;
  /** The user removed the delivery from the conversation's queue, so Codex never got it. */
  readonly removed?: boolean;
  /** Absent if unknown: in a log of format 1, and after an external server has gone. */
  readonly status?: DeliveryStatus;
  /** Why the work is waiting or has failed. */
  readonly message?: string;
  readonly workId?: string;
  readonly conversationId?: string;
  readonly runId?: string;
  readonly threadId?: string;
  readonly endpoint?: string;
}

export interface MonitorFinding {
  readonly area: string;
  readonly status: 'ok' | 'warn' | 'error';
  readonly message: string;
  readonly facts?: Readonly<Record<string, string>>;
}
