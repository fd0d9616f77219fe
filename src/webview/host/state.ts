import type { AccountsState } from '../../shared/accounts';
import type { Checkout } from '../../shared/checkout';
import type { ActiveFileState, ComposerState } from '../../shared/composer';
import type { ToWebview } from '../../shared/messages';
import { applyPatch, type ConversationView } from '../../shared/patches';
import type { RecentConversation } from '../../shared/recent';
import type { RunCard } from '../../shared/run-card';
import type { Setup } from '../../shared/setup';
import type { ConversationUsage } from '../../shared/usage';

/** Text from the host. It is wrapped so that the same text, sent again, is a new object and so a new event. */
export interface TextEvent {
  readonly text: string;
}

export interface ViewState {
  readonly conversation?: ConversationView;
  /** The draft as the host last set it. The composer holds what has been typed since. */
  readonly draft: TextEvent;
  readonly setup: Setup;
  readonly accounts?: AccountsState;
  readonly unsaved: readonly string[];
  readonly checkout?: Checkout;
  readonly run?: RunCard;
  readonly recent?: readonly RecentConversation[];
  readonly usage?: ConversationUsage;
  readonly composing?: ComposerState;
  readonly activeFile?: ActiveFileState;
  readonly focusRequests: number;
  readonly error?: TextEvent;
  readonly fatal?: string;
}

export const INITIAL_STATE: ViewState = {
  draft: { text: '' },
  setup: { ready: false, banners: [], models: [] },
  unsaved: [],
  focusRequests: 0,
};

export function reduceViewState(state: ViewState, message: ToWebview): ViewState {
  switch (message.type) {
    case 'show': {
      const { conversation, draft } = message;
      // Keep the local draft, since the host's copy lags behind typing.
      if (conversation.state.id === state.conversation?.state.id)
        return withConversation(state, conversation);
      const error = state.conversation ? undefined : state.error;
      const cleared = { checkout: undefined, run: undefined, usage: undefined, composing: undefined };
      return {
        ...state,
        conversation,
        draft: { text: draft },
        error,
        recent: undefined,
        activeFile: undefined,
        ...cleared,
      };
    }
    case 'patches':
      if (!state.conversation) return state;
      return withConversation(state, message.patches.reduce(applyPatch, state.conversation));
    case 'draft':
      return { ...state, draft: { text: message.text } };
    case 'setup':
      return { ...state, setup: message.setup };
    case 'accounts':
      return { ...state, accounts: message.accounts };
    case 'unsaved':
      return { ...state, unsaved: message.paths };
    case 'checkout':
      return { ...state, checkout: message.checkout };
    case 'run':
      return { ...state, run: message.run };
    case 'recent':
      return { ...state, recent: message.recent };
    case 'usage': {
      const turns = { ...state.usage?.turns, ...message.usage.turns };
      return { ...state, usage: { ...message.usage, turns } };
    }
    case 'composing':
      return { ...state, composing: message.composing };
    case 'activeFile':
      return { ...state, activeFile: message.activeFile };
    case 'focusComposer':
      return { ...state, focusRequests: state.focusRequests + 1 };
    case 'error':
      return { ...state, error: { text: message.message } };
    case 'fatal':
      return { ...state, fatal: message.message };
    // The code that these are meant for listens to the host itself.
    case 'appearance':
    case 'background':
    case 'candidates':
    case 'captured':
    case 'find':
    case 'formDraft':
    case 'imagesTaken':
    case 'output':
    case 'outputHits':
    case 'sentMessages':
      break;
  }
  // Also for a window message that is not ours.
  return state;
}

function withConversation(state: ViewState, conversation: ConversationView): ViewState {
  const isStale = state.error && state.conversation && hasMovedOn(state.conversation, conversation);
  return { ...state, conversation, error: isStale ? undefined : state.error };
}

/** An error is about the moment of its request. That is over once a turn ends or the user sets off another. */
function hasMovedOn(before: ConversationView, after: ConversationView): boolean {
  const { pending, loading } = before.state;
  const [last, next] = [before.turns.at(-1), after.turns.at(-1)];
  const hasSent = after.state.pending.some(
    ({ id, origin }) => !origin && pending.every((one) => one.id !== id),
  );
  if (hasSent) return true;
  if (loading || (last?.id === next?.id && last?.status === next?.status)) return false;
  // A message that was already on its way starts its turn before the error can have been read.
  return last?.status === 'running' || next?.status !== 'running' || pending.length === 0;
}
