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

/** Requests from the message box, other than those about its text and its queue. */
export type ComposingRequest =
  /** Attaches all of the images or none. Answered with `imagesTaken`. */
  | { readonly type: 'attachImages'; readonly requestId: string; readonly images: readonly ImageBytes[] }
  | { readonly type: 'attach'; readonly mention: Mention }
  /** Answered with `candidates`. For `/`, all skills are returned regardless of the query. */
  | { readonly type: 'lookUp'; readonly trigger: '/' | '@'; readonly query: string }
  /** `wanted: false` cancels a pending compaction. */
  | { readonly type: 'compact'; readonly wanted: boolean };

/** State of the message box that is not persisted. */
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
  /** Applies to the current conversation. The view clears it when it shows another one. */
  | { readonly type: 'composing'; readonly composing: ComposingState };

/** Each runs the command `wheelhouse.<action>`. */
export const COMPOSER_ACTIONS = ['changeProject', 'addPlugin', 'newConversation', 'askForReview'] as const;
export type ComposerAction = (typeof COMPOSER_ACTIONS)[number];
