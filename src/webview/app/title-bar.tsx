import type { VNode } from 'preact';
import { Icon } from '../controls/icon';
import { useChat } from '../host/chat-context';
import { memo } from '../host/memo';
import './title-bar.css';

/** VS Code shows no description for the only view of a container, so the page names its conversation. */
export const TitleBar = memo(({ title }: { readonly title: string }): VNode => {
  const { request } = useChat();
  return (
    <div class="title-bar column">
      <button
        type="button"
        aria-label={`Switch conversation, now ${title}`}
        title={`${title}\nSwitch to another conversation`}
        onClick={() => request({ type: 'switchConversation' })}
      >
        <span class="truncate">{title}</span>
        <Icon name="chevron-down" />
      </button>
    </div>
  );
});
