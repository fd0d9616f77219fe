import type { CitedMemory } from './memory-citations';
import type { Attachment } from './attachments';
import type { EventSummary } from './monitors';
import type { TurnChanges } from './review';

/** Command output is read in pages of this many characters. */
export const OUTPUT_PAGE_CHARS = 8000;
/** How many trailing characters of a command's output are sent with its item. */
export const OUTPUT_TAIL_CHARS = 2000;

/** `stopped` marks a step that was still running when its turn ended. */
export type StepStatus = 'running' | 'done' | 'failed' | 'declined' | 'stopped';

interface ItemWithStatus {
  readonly id: string;
  readonly status: StepStatus;
}

/** Marks a message that Wheelhouse sent, not the user. */
export interface MessageOrigin {
  readonly label: string;
  /** External text that was sent with the message, marked as untrusted. */
  readonly untrusted?: string;
  /** Set when a monitor sent the message. `untrusted` then contains the events as JSON. */
  readonly event?: EventSummary;
}

export interface UserItem {
  readonly kind: 'user';
  readonly id: string;
  /** The id of the outbox entry for this message, if Wheelhouse sent it. */
  readonly clientId?: string;
  readonly text: string;
  readonly attachments: readonly Attachment[];
  readonly origin?: MessageOrigin;
}

export interface ReplyItem extends ItemWithStatus {
  readonly kind: 'reply';
  /** Markdown. */
  readonly text: string;
  /** The plan that Codex proposes in plan mode. */
  readonly isProposal?: boolean;
  /** Questions that do not block the turn. The answer is an ordinary message. */
  readonly questions?: readonly { readonly title: string; readonly options: readonly string[] }[];
  readonly memories?: readonly CitedMemory[];
}

export interface ReasoningItem extends ItemWithStatus {
  readonly kind: 'reasoning';
  /** Markdown. Empty when the model gives no summary. */
  readonly text: string;
}

export interface CommandItem extends ItemWithStatus {
  readonly kind: 'command';
  /** As the model wrote it, without the shell that Codex wraps around it. */
  readonly command: string;
  readonly folder: string;
  readonly exitCode?: number;
  readonly durationMs?: number;
  /** The number of characters printed so far. A view requests output beyond `outputTail` from the host, by page. */
  readonly outputLength: number;
  readonly outputTail: string;
}

export interface FileEdit {
  /** Absolute. */
  readonly path: string;
  readonly change: 'add' | 'delete' | 'update';
  readonly movedTo?: string;
  /** Unified hunks without a file header. */
  readonly diff: string;
  /** Lines of a very long diff that `diff` leaves out. */
  readonly omittedLines: number;
  readonly added: number;
  readonly removed: number;
}

export interface FileChangeItem extends ItemWithStatus {
  readonly kind: 'fileChange';
  readonly edits: readonly FileEdit[];
}

/** A call to an MCP server or to another tool. */
export interface ToolItem extends ItemWithStatus {
  readonly kind: 'tool';
  readonly server?: string;
  readonly tool: string;
  /** Indented JSON. */
  readonly input: string;
  /** The result, the error, or the latest progress message. Plain text. */
  readonly output: string;
  readonly durationMs?: number;
}

export interface SearchItem extends ItemWithStatus {
  readonly kind: 'search';
  readonly action: 'search' | 'open';
  /** The query, or the address of the page. */
  readonly subject: string;
}

export interface SubagentItem extends ItemWithStatus {
  readonly kind: 'subagent';
  /** One line, such as "Started a subagent". */
  readonly summary: string;
  /** The subagent's task or its answer, as plain text. */
  readonly detail: string;
}

export interface ImageItem extends ItemWithStatus {
  readonly kind: 'image';
  readonly source: 'generated' | 'viewed';
  readonly caption: string;
  readonly dataUrl?: string;
  readonly path?: string;
}

/** Codex's checklist for the turn. Codex does not store it in history. */
export interface PlanItem {
  readonly kind: 'plan';
  readonly id: string;
  readonly explanation?: string;
  readonly steps: readonly { readonly text: string; readonly status: 'pending' | 'running' | 'done' }[];
}

export interface NoticeItem {
  readonly kind: 'notice';
  readonly id: string;
  readonly severity: 'info' | 'warning';
  readonly text: string;
  /** An action that Codex's automatic review denied. Cleared when the user overrules it. `event` is opaque to us. */
  readonly denial?: { readonly action: string; readonly event: string };
}

export interface ModelAndEffort {
  /** The model's display name, as in the picker. */
  readonly model: string;
  readonly effort?: string;
}

/** Marks the point at which a turn switched to another model or effort. */
export interface DividerItem {
  readonly kind: 'divider';
  readonly id: string;
  readonly from: ModelAndEffort;
  readonly to: ModelAndEffort;
}

/** An item of a type that this version does not know. */
export interface UnknownItem extends ItemWithStatus {
  readonly kind: 'unknown';
  readonly title: string;
  readonly detail: string;
}

export type Item =
  | UserItem
  | ReplyItem
  | ReasoningItem
  | CommandItem
  | FileChangeItem
  | ToolItem
  | SearchItem
  | SubagentItem
  | ImageItem
  | PlanItem
  | NoticeItem
  | DividerItem
  | UnknownItem;

export interface TurnFailure {
  /** One sentence on what happened. */
  readonly summary: string;
  /** The provider's own words, or else Codex's. Plain text, without any key. */
  readonly detail: string;
  /** What to do, where `nextStep` does not say it. */
  readonly advice?: string;
  readonly nextStep: 'retry' | 'signIn' | 'switchAccount' | 'checkConnection' | 'checkProvider' | 'reword';
  /** The HTTP status of an answer whose words Codex has dropped. */
  readonly unquotedStatus?: number;
  readonly refusesSummaries?: boolean;
  /** The limit that was hit: the account's quota, its request rate, the model's capacity or its context window. */
  readonly limit?: 'usage' | 'rate' | 'capacity' | 'context';
  /** The quota comes back by itself, which a spend limit does not. `at` is in epoch milliseconds, if it is known. */
  readonly reset?: { readonly at?: number };
  /** The model is down or out of quota, so the same turn can succeed later. */
  readonly outage?: boolean;
}

/** What a running turn waits for. */
export interface TurnWait {
  /** `announced` is ordinary, such as a hook. The provider has not answered yet in `silence`, and has failed in `reconnect`. */
  readonly kind: 'announced' | 'silence' | 'reconnect';
  readonly text: string;
  readonly detail?: string;
  readonly nextStep?: TurnFailure['nextStep'];
}

export interface TurnOutcome {
  readonly status: 'running' | 'completed' | 'interrupted' | 'failed';
  readonly durationMs?: number;
  readonly failure?: TurnFailure;
}

export interface Turn extends TurnOutcome {
  readonly id: string;
  /** Epoch milliseconds. */
  readonly startedAt?: number;
  readonly items: readonly Item[];
  readonly changes?: TurnChanges;
  readonly wait?: TurnWait;
}

export function containsMessage({ items }: Turn, clientId: string): boolean {
  return items.some((item) => item.kind === 'user' && item.clientId === clientId);
}

/** Consecutive turns, oldest first. */
export interface TurnPage {
  readonly turns: readonly Turn[];
  readonly hasEarlier: boolean;
}
