import type { RefObject } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';

/** A scroll position within this many pixels of the end counts as the end. */
const END_SLACK = 4;

export interface Follow {
  /** Whether the view sticks to the end. */
  readonly following: boolean;
  readonly jumpToEnd: () => void;
  /** Stops following during a change that the user made, such as expanding a step. */
  readonly hold: () => void;
  /** Runs a programmatic scroll without treating it as the user scrolling away. */
  readonly adjust: (scroll: () => void) => void;
  /** Scrolls to the end if following. */
  readonly settle: () => void;
}

export function useFollow(scroller: RefObject<HTMLDivElement | null>): Follow {
  const [, show] = useState(true);
  const follower = useMemo(() => createFollower(scroller, show), [scroller]);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const resizes = new ResizeObserver(follower.settle);
    resizes.observe(element);
    element.addEventListener('scroll', follower.noticeScroll, { passive: true });
    return () => {
      resizes.disconnect();
      element.removeEventListener('scroll', follower.noticeScroll);
    };
  }, [scroller, follower]);
  return follower;
}

interface Follower extends Follow {
  readonly noticeScroll: () => void;
}

function createFollower(scroller: RefObject<HTMLElement | null>, onChange: (on: boolean) => void): Follower {
  let following = true;
  let holding = false;
  let last = { top: 0, end: 0 };

  function set(value: boolean): void {
    following = value;
    onChange(value);
  }

  function position(): typeof last {
    const { scrollTop = 0, scrollHeight = 0, clientHeight = 0 } = scroller.current ?? {};
    return { top: scrollTop, end: scrollHeight - clientHeight };
  }

  function noticeScroll(): void {
    const now = position();
    // Shrinking content also moves the view up. Only movement beyond that counts as the user scrolling.
    const movedUp = last.top - now.top > Math.max(last.end - now.end, 0) + 1;
    if (now.end - now.top <= END_SLACK) set(following || !holding);
    else if (movedUp) set(false);
    last = now;
  }

  function settle(): void {
    // Scroll events arrive a frame late, so check now, or we would undo a scroll that the user just made.
    noticeScroll();
    if (!following || !scroller.current) return;
    if (last.end - last.top >= 1) scroller.current.scrollTop = last.end;
    last = position();
  }

  return {
    get following() {
      return following;
    },
    noticeScroll,
    settle,
    adjust: (scroll) => {
      noticeScroll();
      scroll();
      last = position();
    },
    jumpToEnd: () => {
      last = position();
      set(true);
      settle();
    },
    hold: () => {
      holding = true;
      set(false);
      // The change is measured at the end of the next frame.
      requestAnimationFrame(() =>
        requestAnimationFrame(() => {
          holding = false;
          noticeScroll();
        }),
      );
    },
  };
}
