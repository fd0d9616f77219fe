import type { EffectiveAccess } from './access-choices';
import type { ConversationAccount } from './accounts';
import type { Attachment } from './attachments';
import type { Goal } from './goal';
import type { Prompt } from './prompts';
import type { MessageOrigin } from './transcript';

/** The longest message, attachments included, in characters. Codex refuses input past 2^20. */
export const MAX_MESSAGE_CHARS = 1_000_000;

/** `default` is whatever the user's Codex configuration says for the folder. */
export const ACCESS_MODES = ['default', 'read-only', 'workspace', 'auto-review', 'full'] as const;
/** A built-in mode, or one of the user's own permission profiles. */
export type Access = (typeof ACCESS_MODES)[number] | `profile:${string}`;

export function isAccess(value: unknown): value is Access {
  if (typeof value !== 'string') return false;
  return /^profile:.{1,200}$/.test(value) || ACCESS_MODES.some((mode) => mode === value);
}

/** What the next turn runs with. An absent model, effort or speed leaves the choice to Codex's configuration. */
export interface TurnSettings {
  readonly model?: string;
  readonly effort?: string;
  readonly fast?: boolean;
  readonly access: Access;
  /** Absent until plan mode has been turned on once. */
  readonly plan?: boolean;
}

/** `retrying` is the pause between a failed turn and its next attempt. */
export type Activity = 'idle' | 'running' | 'waiting' | 'retrying' | 'failed';

/** The activity once the owning process is gone: its turn or retry ended too, perhaps without being recorded. */
export function activityWithoutOwner(activity: Activity): Activity {
  if (activity === 'retrying') return 'failed';
  return isTurnActive(activity) ? 'idle' : activity;
}

export function isTurnActive(activity: Activity): boolean {
  return activity === 'running' || activity === 'waiting';
}

/** Whether a turn is running, or a goal or the queue will start one by itself. */
export function isBusy({ activity, pending, goal }: ConversationState): boolean {
  const willSend = nextToSend(pending) !== undefined || pending.some(({ state }) => state === 'sending');
  return isTurnActive(activity) || goal?.status === 'active' || willSend;
}

/** The first message that goes out by itself. There is none while one ahead of it is being edited. */
export function nextToSend<Message extends PendingMessage>(pending: readonly Message[]): Message | undefined {
  const first = pending.find(({ state }) => state === 'queued' || state === 'editing');
  return first?.state === 'queued' ? first : undefined;
}

/** During a turn, `queue` waits for the turn to end and `steer` adds the message to it. Otherwise both send at once. */
export type SendMode = 'queue' | 'steer';

/** A message that Codex has not recorded yet. */
export interface PendingMessage {
  readonly id: string;
  readonly text: string;
  readonly attachments: readonly Attachment[];
  readonly origin?: MessageOrigin;
  readonly mode: SendMode;
  /**
   * `queued` is sent automatically and `sending` is in flight. The others wait for the user: `paused` because the
   * previous turn did not finish, `failed` because Codex refused it, and `editing`, which also blocks later messages.
   */
  readonly state: 'queued' | 'sending' | 'paused' | 'failed' | 'editing';
  readonly error?: string;
}

export interface ContextUsage {
  readonly usedTokens: number;
  readonly windowTokens: number;
}

/** The model was at capacity or the account out of quota, and the turn will be run again. */
export interface PendingRetry {
  /** Epoch milliseconds, by the host's clock. */
  readonly at: number;
  readonly pauseMs: number;
  /** Counts from 1. */
  readonly attempt: number;
  /** The account is out of quota, and `at` follows its reset. */
  readonly waitsForQuota?: boolean;
}

/** A command that has outlived its turn. */
export interface BackgroundTerminal {
  readonly id: string;
  /** The id of the command's item in the transcript. */
  readonly itemId: string;
  readonly command: string;
  readonly folder: string;
}

/** Everything that a view shows of a conversation, except its turns and the text of its draft. */
export interface ConversationState {
  readonly id: string;
  /** Empty until the first message. */
  readonly title: string;
  /** Absolute. */
  readonly folder: string;
  /** The folder's name; absent for a scratch folder, which shows as "No project". */
  readonly project?: string;
  /** True until the first page of history has arrived. */
  readonly loading: boolean;
  readonly activity: Activity;
  readonly settings: TurnSettings;
  /** Absent until Codex has reported what access it allows in the folder. */
  readonly access?: EffectiveAccess;
  readonly context?: ContextUsage;
  readonly prompts: readonly Prompt[];
  /** In the order in which they go out. */
  readonly pending: readonly PendingMessage[];
  /** The draft's attachments. */
  readonly attachments: readonly Attachment[];
  /** An archived conversation is read-only until it is restored. */
  readonly archived: boolean;
  /** Absent if only the default account exists, or if this window has not loaded the thread. */
  readonly account?: ConversationAccount;
  readonly goal?: Goal;
  /** Set only in the window that owns the conversation. */
  readonly retry?: PendingRetry;
  /** Set only in the window that owns the conversation. Never empty. */
  readonly terminals?: readonly BackgroundTerminal[];
  /** The name of the other window or process that owns this conversation. */
  readonly ownedBy?: string;
  /** Why history could not be read. */
  readonly loadError?: string;
}
