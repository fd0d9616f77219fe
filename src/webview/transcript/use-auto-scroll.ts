import type { RefObject } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';

/** A scroll position within this many pixels of the end counts as the end. */
const END_TOLERANCE_PX = 4;

export interface AutoScroll {
  /** Whether the view sticks to the end. */
  readonly following: boolean;
  readonly jumpToEnd: () => void;
  /** Stops following during a change that the user made, such as expanding a step. */
  readonly pause: () => void;
  /** Runs a programmatic scroll without treating it as the user scrolling away. */
  readonly adjust: (scroll: () => void) => void;
  /** Scrolls to the end if following. */
  readonly afterLayout: () => void;
}

export function useAutoScroll(scroller: RefObject<HTMLDivElement | null>): AutoScroll {
  const [, show] = useState(true);
  const autoScroll = useMemo(() => createAutoScroller(scroller, show), [scroller]);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const resizes = new ResizeObserver(autoScroll.afterLayout);
    resizes.observe(element);
    element.addEventListener('scroll', autoScroll.onScroll, { passive: true });
    return () => {
      resizes.disconnect();
      element.removeEventListener('scroll', autoScroll.onScroll);
    };
  }, [scroller, autoScroll]);
  return autoScroll;
}

interface AutoScroller extends AutoScroll {
  readonly onScroll: () => void;
}

function createAutoScroller(
  scroller: RefObject<HTMLElement | null>,
  onChange: (on: boolean) => void,
): AutoScroller {
  let following = true;
  let paused = false;
  let last = { top: 0, end: 0 };

  function set(value: boolean): void {
    following = value;
    onChange(value);
  }

  function position(): typeof last {
    const { scrollTop = 0, scrollHeight = 0, clientHeight = 0 } = scroller.current ?? {};
    return { top: scrollTop, end: scrollHeight - clientHeight };
  }

  function onScroll(): void {
    const now = position();
    // Shrinking content also moves the view up. Only movement beyond that counts as the user scrolling.
    const movedUp = last.top - now.top > Math.max(last.end - now.end, 0) + 1;
    if (now.end - now.top <= END_TOLERANCE_PX) set(following || !paused);
    else if (movedUp) set(false);
    last = now;
  }

  function afterLayout(): void {
    // Scroll events arrive a frame late, so check now, or we would undo a scroll that the user just made.
    onScroll();
    if (!following || !scroller.current) return;
    if (last.end - last.top >= 1) scroller.current.scrollTop = last.end;
    last = position();
  }

  return {
    get following() {
      return following;
    },
    onScroll,
    afterLayout,
    adjust: (scroll) => {
      onScroll();
      scroll();
      last = position();
    },
    jumpToEnd: () => {
      last = position();
      set(true);
      afterLayout();
    },
    pause: () => {
      paused = true;
      set(false);
      // The change is measured at the end of the next frame.
      requestAnimationFrame(() =>
        requestAnimationFrame(() => {
          paused = false;
          onScroll();
        }),
      );
    },
  };
}
