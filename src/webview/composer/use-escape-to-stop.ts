import { useLayoutEffect } from 'preact/hooks';
import { useChat } from '../host/chat-context';
import { isPlainKey } from '../controls/sending';

/** What Escape could be meant for, wherever the focus is. Any text area but the message box belongs to a form. */
const OPEN = '[role=menu], [role=dialog], [role=search], .prompt, textarea:not(.composer textarea)';

/** Escape stops the turn from anywhere in the chat, unless a control has handled the key or something is open. */
export function useEscapeToStop(busy: boolean): void {
  const { request } = useChat();
  useLayoutEffect(() => {
    if (!busy) return;
    const onKeyDown = (event: KeyboardEvent): void => {
      // The first press of a held key may have closed something.
      if (!isPlainKey(event, 'Escape') || event.repeat || event.defaultPrevented) return;
      if (document.querySelector(OPEN) || document.activeElement?.matches('input, select')) return;
      event.preventDefault();
      // Otherwise VS Code would also run its own binding for the key.
      event.stopPropagation();
      request({ type: 'stop' });
    };
    document.addEventListener('keydown', onKeyDown);
    return () => document.removeEventListener('keydown', onKeyDown);
  }, [busy, request]);
}
