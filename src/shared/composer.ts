import type { Mention } from './attachments';

export interface ImageBytes {
  readonly name: string;
  readonly bytes: Uint8Array;
}

export interface MentionCandidate {
  readonly mention: Mention;
  readonly label: string;
  readonly detail: string;
}

export const MAX_ACTIVE_SELECTION_CHARS = 16_000;

/** The file in the user's editor. Lines count from 1, and both ends are included. */
export interface ActiveFile {
  readonly path: string;
  readonly selection?: {
    readonly startLine: number;
    readonly endLine: number;
    readonly text: string;
    /** More is selected, and this is its start. */
    readonly isCut?: boolean;
  };
}

export interface ActiveFileState {
  readonly file: ActiveFile;
  /** Whether it goes with the next message. */
  readonly isShared: boolean;
}

/** What `@` and `+` can attach as text, as it is at that moment. */
export const COMPOSER_CAPTURES = ['problems', 'terminal', 'diff'] as const;
export type ComposerCapture = (typeof COMPOSER_CAPTURES)[number];

/** Requests from the message box, other than those about its text and its queue. */
export type ComposerRequest =
  /** Attaches all of the images or none. Answered with `imagesTaken`. */
  | { readonly type: 'attachImages'; readonly requestId: string; readonly images: readonly ImageBytes[] }
  /** `mentionedAs` is the text that stands for it in the draft. */
  | { readonly type: 'attach'; readonly mention: Mention; readonly mentionedAs?: string }
  /** Answered with `candidates`. For `/`, all skills are returned regardless of the query. */
  | { readonly type: 'lookUp'; readonly trigger: '/' | '@'; readonly query: string }
  /** Answered with `captured`. */
  | {
      readonly type: 'capture';
      readonly requestId: string;
      readonly source: ComposerCapture;
      readonly mentionedAs?: string;
    }
  /** Answered with `sentMessages`. */
  | { readonly type: 'listSent' }
  /** Adds text to the draft, such as that of a form which was closed. */
  | { readonly type: 'restoreText'; readonly text: string }
  /** Starts Codex's reviewer with these instructions. They return to the draft if it cannot start. */
  | { readonly type: 'review'; readonly instructions: string }
  /** `wanted: false` cancels a pending compaction. */
  | { readonly type: 'compact'; readonly wanted: boolean };

/** State of the message box that is not persisted. */
export interface ComposerState {
  readonly suggestion?: string;
  readonly compactionPending?: boolean;
}

export type ComposerMessage =
  | { readonly type: 'imagesTaken'; readonly requestId: string; readonly refusal?: string }
  | { readonly type: 'captured'; readonly requestId: string; readonly refusal?: string }
  /** Applies to the current conversation. The view clears it when it shows another one. */
  | { readonly type: 'activeFile'; readonly activeFile?: ActiveFileState }
  | {
      readonly type: 'candidates';
      readonly trigger: '/' | '@';
      readonly query: string;
      readonly candidates: readonly MentionCandidate[];
    }
  /** What the user has typed and sent, newest first. */
  | { readonly type: 'sentMessages'; readonly conversationId: string; readonly texts: readonly string[] }
  /** Applies to the current conversation. The view clears it when it shows another one. */
  | { readonly type: 'composing'; readonly composing: ComposerState };

/** Each runs the command `wheelhouse.<action>`. */
export const COMPOSER_ACTIONS = [
  'changeProject',
  'addPlugin',
  'newConversationFromDraft',
  'askForReview',
  'shareActiveFile',
  'withholdActiveFile',
] as const;
export type ComposerAction = (typeof COMPOSER_ACTIONS)[number];
