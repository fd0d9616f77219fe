import { createContext, type VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { ConversationUsage } from '../../shared/usage';
import { formatCost, usageDetails, usageSummary } from '../../shared/usage-text';
import { useChat } from '../host/chat-context';
import { Icon } from '../controls/icon';
import './turn-usage.css';

type ShownUsage = { readonly usage?: ConversationUsage; readonly lastTurnId?: string };

export const UsageContext = createContext<ShownUsage>({});

/** A turn's tokens and cost. The last turn also shows the totals, which link to the usage page. */
export function TurnUsage({ turnId }: { readonly turnId: string }): VNode | null {
  const { request } = useChat();
  const { usage, lastTurnId } = useContext(UsageContext);
  const turn = usage?.turns[turnId];
  if (!usage || !turn) return null;
  const { conversation, today } = usage;
  const showUsage = (): void => request({ type: 'showUsage' });
  const totals = `${usageDetails('This conversation', conversation)}\n\n${usageDetails('Today', today)}`;
  return (
    <span class="turn-usage">
      <span title={usageDetails('This turn', turn)}>
        {turn.fast && <Icon name="zap" />}
        {usageSummary(turn)}
        {turnId === lastTurnId && turn.cost !== undefined && ' (estimate)'}
      </span>
      {turnId === lastTurnId && (
        <button type="button" title={`${totals}\n\nShow Usage`} onClick={showUsage}>
          <span>Conversation {formatCost(conversation)}</span> · <span>today {formatCost(today)}</span>
        </button>
      )}
    </span>
  );
}
