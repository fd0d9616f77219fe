import { createContext } from 'preact';
import { useContext, useLayoutEffect, useState } from 'preact/hooks';
import type { ConversationRequest, EditorRequest } from '../../shared/messages';
import { onHostMessage } from './host';

/** The current conversation. The object keeps its identity until one of its values changes. */
export interface Chat {
  readonly id: string;
  readonly folder: string;
  /** An earlier version counts as archived. */
  readonly archived?: boolean;
  readonly request: (request: ConversationRequest | EditorRequest) => void;
}

export const ChatContext = createContext<Chat>({ id: '', folder: '', request: () => undefined });

export function useChat(): Chat {
  return useContext(ChatContext);
}

/** For a request that must be sent only once: after `request`, `sent` is true until the host reports an error. */
export function useSingleRequest(): { readonly sent: boolean; readonly request: Chat['request'] } {
  const chat = useChat();
  const [sent, setSent] = useState(false);
  useLayoutEffect(() => {
    if (!sent) return;
    return onHostMessage((message) => {
      if (message.type === 'error') setSent(false);
    });
  }, [sent]);
  return {
    sent,
    request: (request) => {
      if (sent) return;
      setSent(true);
      chat.request(request);
    },
  };
}
