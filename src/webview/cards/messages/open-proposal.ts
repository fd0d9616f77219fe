import { createContext } from 'preact';
import type { ConversationView } from '../../../shared/patches';
import type { Item } from '../../../shared/transcript';

/** The id of the proposed plan that waits for the user's decision. */
export const OpenProposalContext = createContext<string | undefined>(undefined);

const isProposal = (item: Item): boolean => item.kind === 'reply' && item.isProposal === true;

/** The newest plan stays open through questions about it, until a turn outside plan mode follows. */
export function openProposalId({ turns, state }: ConversationView): string | undefined {
  if (state.archived) return undefined;
  const turn = turns.slice(state.settings.plan ? 0 : -1).findLast(({ items }) => items.some(isProposal));
  const proposal = turn?.items.findLast(isProposal);
  return proposal?.kind === 'reply' && proposal.status === 'done' ? proposal.id : undefined;
}
