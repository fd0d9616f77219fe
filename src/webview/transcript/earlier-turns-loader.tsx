import type { RefObject, VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { useSingleRequest } from '../host/chat-context';
import { LinkButton } from '../controls/buttons';
import { Icon } from '../controls/icon';

/** Loading starts when the view is within this many pixels of the top. */
const LOAD_AHEAD_PX = 240;

interface LoaderProps {
  readonly beforeTurnId: string;
  readonly scroller: RefObject<HTMLDivElement | null>;
  readonly following: boolean;
}

/** Loads the turns before `beforeTurnId`. It loads automatically only once, so that a failure does not loop. */
export function EarlierTurnsLoader({ beforeTurnId, scroller, following }: LoaderProps): VNode {
  const { sent, request } = useSingleRequest();
  const asked = useRef(false);
  const load = (): void => {
    asked.current = true;
    request({ type: 'loadEarlier', beforeTurnId });
  };

  useEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const check = (): void => {
      // While following the end, load only if the view is also at the top, which means that the turns do not fill it.
      const wanted = element.scrollTop < (following ? 1 : LOAD_AHEAD_PX);
      if (wanted && !asked.current && element.clientHeight > 0) load();
    };
    check();
    element.addEventListener('scroll', check, { passive: true });
    return () => element.removeEventListener('scroll', check);
  });

  return (
    <div class="earlier">
      {sent ? (
        <>
          <Icon name="loading" /> Loading earlier messages…
        </>
      ) : (
        <LinkButton onClick={load}>Load earlier messages</LinkButton>
      )}
    </div>
  );
}
