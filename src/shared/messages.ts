import type { AccountsState } from './accounts';
import type { Checkout, CheckoutAction } from './checkout';
import type { ActiveFile, ComposerAction, ComposerMessage, ComposerRequest } from './composer';
import type { SendMode, TurnSettings } from './conversation';
import type { OutputHit } from './find';
import type { FormDraft, FormDraftsByKey, FormKey } from './form-drafts';
import type { GoalAction, GoalDraft } from './goal';
import type { ConversationView, Patch } from './patches';
import type { Answer } from './prompts';
import type { RecentConversation } from './recent';
import type { ReviewRequest } from './review';
import type { RunAction } from './run-actions';
import type { RunCard } from './run-card';
import type { Setup, SetupAction } from './setup';
import type { ConversationUsage } from './usage';

interface Appearance {
  /** In pixels. */
  readonly fontSize: number;
  /** The opacity of the background image, from 0 to 1. */
  readonly opacity: number;
}

export type ToWebview =
  | ComposerMessage
  /** Replaces what is shown. Patches that follow apply to it. */
  | {
      readonly type: 'show';
      readonly conversation: ConversationView;
      readonly draft: string;
      readonly forms?: FormDraftsByKey;
    }
  | { readonly type: 'patches'; readonly patches: readonly Patch[] }
  /** The draft was changed elsewhere, or a rejected message is restored. Never echoes this view's own typing. */
  | { readonly type: 'draft'; readonly text: string }
  /** A form was opened, changed or closed, other than by this view's `formDraft`. */
  | {
      readonly type: 'formDraft';
      readonly conversationId: string;
      readonly key: FormKey;
      readonly draft?: FormDraft;
    }
  | { readonly type: 'setup'; readonly setup: Setup }
  | { readonly type: 'accounts'; readonly accounts: AccountsState }
  /** Absolute paths of unsaved files in the conversation's folder. */
  | { readonly type: 'unsaved'; readonly paths: readonly string[] }
  /** Answers `readOutput`. Pages count from 0. */
  | { readonly type: 'output'; readonly itemId: string; readonly page: number; readonly text: string }
  /** Applies to the current conversation. The view clears it when it shows another one. */
  | { readonly type: 'checkout'; readonly checkout?: Checkout }
  /** The current conversation's gated run. The view clears it when it shows another conversation. */
  | { readonly type: 'run'; readonly run?: RunCard }
  /** For the page of a conversation that has no message yet. */
  | { readonly type: 'recent'; readonly recent: readonly RecentConversation[] }
  | { readonly type: 'usage'; readonly usage: ConversationUsage }
  | { readonly type: 'appearance'; readonly appearance: Appearance }
  | { readonly type: 'background'; readonly dataUrl?: string }
  | { readonly type: 'focusComposer' }
  /** Opens the find bar. */
  | { readonly type: 'find' }
  /** Answers `findInOutputs`, for the turns that have been loaded. */
  | { readonly type: 'outputHits'; readonly query: string; readonly hits: readonly OutputHit[] }
  /** Something that the user asked for failed. */
  | { readonly type: 'error'; readonly message: string }
  /** Wheelhouse cannot run at all; nothing else follows. */
  | { readonly type: 'fatal'; readonly message: string };

/** Requests from a view to the conversation that it shows. */
export type ConversationRequest =
  | ComposerRequest
  | { readonly type: 'draft'; readonly text: string }
  /** Stores what a form holds. Without `draft`, it discards the form. */
  | { readonly type: 'formDraft'; readonly key: FormKey; readonly draft?: FormDraft }
  /** Sends the text with the draft's attachments, and clears the draft. */
  | {
      readonly type: 'send';
      readonly text: string;
      readonly mode: SendMode;
      readonly activeFile?: ActiveFile;
    }
  /** Sends an option of a reply's question as a message, steering if a turn runs. Leaves the draft alone. */
  | { readonly type: 'sendOption'; readonly text: string }
  /** Leaves plan mode, and has Codex carry out its plan, or the user's version of it. Leaves the draft alone. */
  | { readonly type: 'carryOutPlan'; readonly planId: string; readonly edited?: string }
  /** `quote` is the selected part of the plan, and may be empty. */
  | { readonly type: 'commentOnPlan'; readonly quote: string }
  | { readonly type: 'removeAttachment'; readonly attachmentId: string }
  | { readonly type: 'configure'; readonly settings: TurnSettings }
  | { readonly type: 'stop' }
  | ({ readonly type: 'setGoal' } & GoalDraft)
  | { readonly type: 'goalAction'; readonly action: GoalAction }
  | { readonly type: 'stopTerminal'; readonly terminalId: string }
  /** Continues an interrupted turn, or retries a failed one. */
  | { readonly type: 'continue' }
  | { readonly type: 'waitForQuota' }
  /** Stops the turn, and continues it on the pending account. */
  | { readonly type: 'switchNow' }
  | { readonly type: 'answer'; readonly promptId: string; readonly answer: Answer }
  /** Opens or discards the form of a queued message, which waits for as long as that is open. */
  | { readonly type: 'markEditing'; readonly messageId: string; readonly editing: boolean }
  /** Saves the edit, and closes the form. */
  | { readonly type: 'editPending'; readonly messageId: string; readonly text: string }
  | { readonly type: 'removePending'; readonly messageId: string }
  | { readonly type: 'movePending'; readonly messageId: string; readonly direction: 'up' | 'down' }
  /** Sends a queued, paused or failed message at once, steering if a turn runs. */
  | { readonly type: 'sendPendingNow'; readonly messageId: string }
  /** Sends all paused messages, in order. */
  | { readonly type: 'resumeQueue' }
  /** Answered with an `earlier` patch, or with an `error`. */
  | { readonly type: 'loadEarlier'; readonly beforeTurnId: string }
  | { readonly type: 'readOutput'; readonly itemId: string; readonly page: number }
  | { readonly type: 'copyOutput'; readonly itemId: string }
  | { readonly type: 'findInOutputs'; readonly query: string }
  /** Allows an action that Codex's automatic review denied. */
  | { readonly type: 'overrule'; readonly itemId: string }
  /** Takes the conversation from the window that owns it, stopping a turn that runs there. */
  | { readonly type: 'takeOver' }
  /** Brings back an archived conversation, or an earlier version. */
  | { readonly type: 'restore' }
  /** Reads history again after a `loadError`. */
  | { readonly type: 'reload' };

/** Requests from a view to the editor. Paths are absolute or relative to the conversation's folder. */
export type EditorRequest =
  | ReviewRequest
  | {
      readonly type: 'openFile';
      readonly path: string;
      readonly line?: number;
      readonly column?: number;
      readonly endLine?: number;
      /** Makes the path relative to the folder that this turn worked in. */
      readonly turnId?: string;
    }
  /** `http`, `https` or `mailto`. */
  | { readonly type: 'openUrl'; readonly url: string }
  /** Opens the full text of a waiting prompt in an editor. */
  | { readonly type: 'showPrompt'; readonly promptId: string }
  | { readonly type: 'copy'; readonly text: string }
  | { readonly type: 'insertCode'; readonly text: string }
  /** Sends the text in place of the message that began the turn. */
  | {
      readonly type: 'editMessage';
      readonly turnId: string;
      readonly text: string;
      readonly restoreFiles: boolean;
    }
  /** Opens a copy of the conversation that ends with this turn. */
  | { readonly type: 'fork'; readonly turnId: string }
  /** Shows this entry of History in the same view. Without one, the user picks it. */
  | { readonly type: 'switchConversation'; readonly entryId?: string }
  | { readonly type: 'attachFiles' }
  | { readonly type: 'attachFolders' }
  /** Files that were dragged from the Explorer or from a tab. */
  | { readonly type: 'attachDropped'; readonly uris: readonly string[] }
  | { readonly type: 'composerAction'; readonly action: ComposerAction }
  | { readonly type: 'saveFiles' }
  | { readonly type: 'showUsage' }
  | { readonly type: 'checkoutAction'; readonly action: CheckoutAction }
  /** Starts a gated run. Its objective is the plan, or else the draft. */
  | { readonly type: 'startRun'; readonly plan?: string }
  /** `itemIds` identify the checks or violations that were shown when the user clicked. */
  | {
      readonly type: 'runAction';
      readonly action: RunAction;
      readonly runId: string;
      readonly itemIds: readonly string[];
    }
  | { readonly type: 'chooseAccount'; readonly accountId: string }
  | { readonly type: 'setupAction'; readonly action: SetupAction };

export type FromWebview =
  /** Sent on every load of the page. */
  | { readonly type: 'ready' }
  /** Sent by the page that says why Wheelhouse cannot start. */
  | { readonly type: 'reloadWindow' }
  /** The id is of the conversation that the user saw. The host may have switched to another since. */
  | ((ConversationRequest | EditorRequest) & { readonly conversationId: string });

/** What a webview keeps with `setState`, so that an editor tab reopens its conversation. */
export interface WebviewState {
  readonly conversationId: string;
}
