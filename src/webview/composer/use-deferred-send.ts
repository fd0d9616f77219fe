import { useLayoutEffect, useState } from 'preact/hooks';
import { useChat } from '../host/chat-context';

interface DeferredSendInput {
  readonly text: string;
  /** Whether an attachment is still being read. */
  readonly isAttaching: boolean;
  readonly isRefused: boolean;
}

/**
 * Returns a function that sends once the attachments have been read. It does not if one is refused, or if the text or
 * the conversation is another by then.
 */
export function useDeferredSend<Request>(
  { text, isAttaching, isRefused }: DeferredSendInput,
  send: (request: Request) => void,
): (request: Request) => void {
  const { id } = useChat();
  const [deferred, setDeferred] = useState<{ id: string; text: string; request: Request }>();

  useLayoutEffect(() => {
    const isSame = deferred?.id === id && deferred.text === text;
    if (!deferred || (isSame && isAttaching)) return;
    setDeferred(undefined);
    if (isSame && !isRefused) send(deferred.request);
  });

  return (request) => (isAttaching ? setDeferred({ id, text, request }) : send(request));
}
