import type { VNode } from 'preact';
import { useChat } from '../host/chat-context';
import { IconButton } from '../controls/buttons';
import { Icon } from '../controls/icon';

interface SendButtonsProps {
  readonly hasProject: boolean;
  readonly busy: boolean;
  readonly hasContent: boolean;
  readonly canSend: boolean;
  readonly onSend: () => void;
}

export function SendButtons({ hasProject, busy, hasContent, canSend, onSend }: SendButtonsProps): VNode {
  const { request } = useChat();
  return (
    <div class="composer-send">
      {!busy && hasProject && (
        <button
          type="button"
          class="picker-button"
          aria-label="Start Gated Run"
          title="Start Gated Run: Codex works on this until the project’s checks pass"
          onClick={() => request({ type: 'startRun' })}
        >
          <Icon name="verified" />
          Gated Run
        </button>
      )}
      {(!busy || hasContent) && (
        <IconButton
          primary
          icon="arrow-up"
          label="Send"
          title={busy ? 'Send after this turn (Enter)' : 'Send (Enter)'}
          disabled={!canSend}
          onClick={onSend}
        />
      )}
      {busy && (
        // Ignore the second click of a double click on Send, which lands on this button.
        <IconButton
          icon="stop-circle"
          label="Stop"
          onClick={({ detail }) => detail < 2 && request({ type: 'stop' })}
        />
      )}
    </div>
  );
}
