import { createContext } from 'preact';
import type { ConversationView } from '../../../shared/patches';
import type { Item } from '../../../shared/transcript';

/** The id of the proposed plan that waits for the user's decision. */
export const OpenProposalContext = createContext<string | undefined>(undefined);

const isProposal = (item: Item): boolean => item.kind === 'reply' && item.isProposal === true;

/** Codex does not record a turn's mode. A change to a file, or the message that Carry Out sends, shows that work began. */
const isWork = (item: Item): boolean =>
  item.kind === 'fileChange' || (item.kind === 'user' && /^Carry out th(e|is) plan\./.test(item.text));

/** The newest plan stays open through questions about it, until a turn outside plan mode follows. */
export function openProposalId({ turns, state }: ConversationView): string | undefined {
  if (state.archived) return undefined;
  const turn = turns
    .slice(state.settings.plan ? 0 : -1)
    .findLast(({ status, items }) =>
      items.some((item) => isProposal(item) || (status === 'completed' && isWork(item))),
    );
  const proposal = turn?.items.findLast(isProposal);
  return proposal?.kind === 'reply' && proposal.status === 'done' ? proposal.id : undefined;
}
