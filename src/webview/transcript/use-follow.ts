import type { RefObject } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';

/** A reader this many pixels from the end counts as being there. */
const END_SLACK = 4;

export interface Follow {
  /** Whether the view sticks to the end. */
  readonly following: boolean;
  readonly jumpToEnd: () => void;
  /** Stays put through a change that the reader asked for, such as opening a step. */
  readonly hold: () => void;
  /** Runs a scroll that is not the reader's, and so says nothing about where they want to be. */
  readonly adjust: (scroll: () => void) => void;
  /** Goes to the end if following. Call it after each layout. */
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
    // Content that shrinks pulls the view up too. Only what goes beyond that is the reader's doing.
    const movedUp = last.top - now.top > Math.max(last.end - now.end, 0) + 1;
    if (now.end - now.top <= END_SLACK) set(following || !holding);
    else if (movedUp) set(false);
    last = now;
  }

  function settle(): void {
    // A scroll's event comes a frame late, and following before it would undo the scroll.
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
