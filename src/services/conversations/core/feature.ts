import type { ConversationState } from '../../../shared/conversation';
import type { ThreadEvent } from '../../codex/protocol';

/** A part of a conversation that reacts to what happens in it. `WiredConversation` lists them in order. */
export interface ConversationFeature {
  /** Only live events of a thread that this process owns. History causes none. */
  onThreadEvent?(event: ThreadEvent): void;
  onThreadLoaded?(): void;
  onStateChange?(state: ConversationState): void;
  /** What other processes may have changed has been read again. */
  onCaughtUp?(): void;
  onStop?(): void;
}
