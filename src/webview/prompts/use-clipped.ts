import type { RefObject } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';

/** Just under 1, since an element that is all in sight can lose a fraction of a pixel to rounding. */
const WHOLE = 0.999;

/** Whether part of the element is out of sight, whichever of its ancestors cuts it off. */
export function useClipped(element: RefObject<HTMLElement | null>): boolean {
  const [isClipped, setClipped] = useState(false);
  useLayoutEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => entries.forEach(({ intersectionRatio }) => setClipped(intersectionRatio < WHOLE)),
      { threshold: WHOLE },
    );
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [element]);
  return isClipped;
}
