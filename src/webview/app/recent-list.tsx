import type { VNode } from 'preact';
import { entryStyle, type RecentConversation } from '../../shared/recent';
import { LinkButton } from '../controls/buttons';
import { Icon } from '../controls/icon';
import { useChat } from '../host/chat-context';
import './recent-list.css';

export function RecentList({ recent }: { readonly recent: readonly RecentConversation[] }): VNode {
  const { request } = useChat();
  return (
    <nav class="recent column" aria-label="Recent conversations">
      <div class="recent-heading">
        <h2>Recent</h2>
        <LinkButton onClick={() => request({ type: 'switchConversation' })}>Show All</LinkButton>
      </div>
      {recent.map((entry) => {
        const { icon, tone, status } = entryStyle(entry, Date.now());
        return (
          <button
            key={entry.id}
            type="button"
            class="icon-line"
            data-tone={tone}
            title={entry.title}
            onClick={() => request({ type: 'switchConversation', entryId: entry.id })}
          >
            <Icon name={icon.replace('~spin', '')} />
            <span class="truncate">{entry.title}</span>
            <span class="recent-status">{status}</span>
          </button>
        );
      })}
    </nav>
  );
}
