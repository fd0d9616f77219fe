import type { Mention } from './attachments';

export interface ImageBytes {
  readonly name: string;
  readonly bytes: Uint8Array;
}

export interface Candidate {
  readonly mention: Mention;
  readonly label: string;
  readonly detail: string;
}

/** What the message box asks for, beyond its text and its queue. */
export type ComposingRequest =
  /** All or none. Answered with `imagesTaken`. */
  | { readonly type: 'attachImages'; readonly requestId: string; readonly images: readonly ImageBytes[] }
  | { readonly type: 'attach'; readonly mention: Mention }
  /** Answered with `candidates`. Skills are listed whole, whatever the query. */
  | { readonly type: 'lookUp'; readonly trigger: '/' | '@'; readonly query: string }
  /** False calls off one that still waits. */
  | { readonly type: 'compact'; readonly wanted: boolean };

/** What the message box shows that is kept nowhere. */
export interface ComposingState {
  readonly suggestion?: string;
  readonly compactionWaits?: boolean;
}

export type ComposingMessage =
  | { readonly type: 'imagesTaken'; readonly requestId: string; readonly refusal?: string }
  | {
      readonly type: 'candidates';
      readonly trigger: '/' | '@';
      readonly query: string;
      readonly candidates: readonly Candidate[];
    }
  /** For the conversation on show. As with `checkout`, another one starts with none. */
  | { readonly type: 'composing'; readonly composing: ComposingState };

/** Each is carried out by the command `wheelhouse.<action>`. */
export const COMPOSER_ACTIONS = ['changeProject', 'addPlugin', 'newConversation', 'askForReview'] as const;
export type ComposerAction = (typeof COMPOSER_ACTIONS)[number];
