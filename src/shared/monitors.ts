import type { Access } from './conversation';

export type SourceConfig =
  | {
      readonly kind: 'agmsg';
      readonly team: string;
      readonly name: string;
      /** The store itself, which then needs no roster. */
      readonly database?: string;
      readonly markRead?: boolean;
      /** Gives the agent a tool that answers through agmsg's own script. */
      readonly replies?: boolean;
    }
  | {
      readonly kind: 'file';
      readonly path: string;
      readonly format: 'lines' | 'jsonl';
      readonly filter?: string;
      /** A label of the WHATWG Encoding Standard. UTF-8 without one. */
      readonly encoding?: string;
    }
  | {
      readonly kind: 'command';
      readonly command: readonly string[];
      readonly filter?: string;
      readonly encoding?: string;
    }
  | { readonly kind: 'webhook'; readonly port: number; readonly encoding?: string }
  | { readonly kind: 'editor'; readonly on: 'taskFailed' | 'newErrors' };

/** How work that starts by itself is done. Only the user sets it. */
export interface WorkConfig {
  readonly model?: string;
  readonly effort?: string;
  readonly access: Access;
  /** A verification profile's path, which makes the work a gated run. */
  readonly profile?: string;
  readonly worktree?: boolean;
}

export type TargetConfig =
  | { readonly kind: 'conversation'; readonly conversationId: string }
  | {
      /** A new conversation or gated run for each event. */
      readonly kind: 'work';
      readonly work: WorkConfig;
      readonly maxConcurrent: number;
      readonly dailyTokens?: number;
    }
  | {
      /** Found by its id or else by the monitor's folder, among our conversations and on other servers. */
      readonly kind: 'thread';
      readonly server: 'auto' | 'app' | 'managed' | { readonly endpoint: string };
      readonly threadId?: string;
    };

export interface MonitorConfig {
  readonly name: string;
  /** Absolute. Where its command runs, its work starts and its thread is looked for. */
  readonly folder: string;
  /** The user's own words, which go with each delivery. */
  readonly instruction: string;
  readonly source: SourceConfig;
  readonly target: TargetConfig;
  /** Variables that look like secrets, and that the agent gets all the same. */
  readonly variables?: readonly string[];
  /** `auto` steers a running turn or starts one, `start` waits for a turn of its own, `steer` for a running one. */
  readonly mode: 'auto' | 'start' | 'steer';
}

/** Everything in it comes from outside, and is untrusted. */
export interface MonitorEvent {
  /** The same whenever the source yields this event again. */
  readonly id: string;
  /** Epoch milliseconds. */
  readonly at: number;
  readonly title: string;
  readonly body: string;
  readonly metadata?: Readonly<Record<string, string>>;
}

/** What the chat's card says of a delivery without opening it. */
export interface EventMark {
  readonly source: SourceConfig['kind'];
  readonly count: number;
}

/** The events of a delivery, from the untrusted text that carried them. */
export function eventsIn(untrusted: string): MonitorEvent[] {
  return JSON.parse(untrusted) as MonitorEvent[];
}

export interface Monitor extends MonitorConfig {
  readonly id: string;
  readonly paused: boolean;
  /** `waiting` has events that cannot go out yet, and `unattended` is enabled with no process to run it. */
  readonly state: 'watching' | 'waiting' | 'failing' | 'paused' | 'unattended';
  /** Why it waits, or has paused itself. */
  readonly detail?: string;
  /** The label of the process that runs it. */
  readonly owner?: string;
  /** That process is this one. */
  readonly ownedHere?: boolean;
  readonly backlog: number;
  /** The events that have left the backlog, but whose work waits for the model or for its retry. */
  readonly retrying: number;
  /** It waits because the model is down or out of quota. */
  readonly waitsForModel?: boolean;
  /** It waits because its file is missing. */
  readonly waitsForSource?: boolean;
  /** How many deliveries have work that ended unfinished, and that nobody has retried or dismissed. */
  readonly failed: number;
  readonly lastError?: { readonly message: string; readonly at: number };
}

/** How a delivery's work stands. `waiting` is for the model, and `queued` for its retry. */
export type DeliveryStatus =
  'running' | 'waiting' | 'queued' | 'handled' | 'failed' | 'stopped' | 'needsPerson' | 'dismissed';

/** Whether its work ended unfinished, and only a person starts it again. */
export function hasFailed({ status }: Pick<DeliveryRecord, 'status'>): boolean {
  return status === 'failed' || status === 'stopped' || status === 'needsPerson';
}

/** A line of a monitor's delivery log. */
export interface DeliveryRecord {
  readonly id: string;
  readonly at: number;
  readonly events: number;
  readonly title: string;
  /** The user took it out of the conversation's queue, so Codex never got it. */
  readonly removed?: boolean;
  /** Absent where it is not known: in a log of format 1, and after another's server has gone. */
  readonly status?: DeliveryStatus;
  /** Why its work waits or failed. */
  readonly message?: string;
  readonly workId?: string;
  readonly conversationId?: string;
  readonly runId?: string;
  readonly threadId?: string;
  readonly endpoint?: string;
}

/** A line of a diagnosis. */
export interface MonitorFinding {
  readonly area: string;
  readonly status: 'ok' | 'warn' | 'error';
  readonly message: string;
  readonly facts?: Readonly<Record<string, string>>;
}
