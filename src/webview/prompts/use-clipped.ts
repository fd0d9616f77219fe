import type { RefObject } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';

/** Just under 1, since a fully visible element can lose a fraction of a pixel to rounding. */
const FULLY_VISIBLE = 0.999;

/** Whether any ancestor clips part of the element. */
export function useClipped(element: RefObject<HTMLElement | null>): boolean {
  const [isClipped, setClipped] = useState(false);
  useLayoutEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => entries.forEach(({ intersectionRatio }) => setClipped(intersectionRatio < FULLY_VISIBLE)),
      { threshold: FULLY_VISIBLE },
    );
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [element]);
  return isClipped;
}
