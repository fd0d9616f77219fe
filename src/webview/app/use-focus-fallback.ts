import { useLayoutEffect, useRef } from 'preact/hooks';

/**
 * Focuses the message box when the focused control is removed, as an answered approval is.
 * Otherwise a keyboard user would have to start again from the top of the page.
 */
export function useFocusFallback(): void {
  const focused = useRef<Element | null>(null);
  useLayoutEffect(() => {
    const recordFocus = (): void => void (focused.current = document.activeElement);
    document.addEventListener('focusin', recordFocus);
    return () => document.removeEventListener('focusin', recordFocus);
  }, []);

  useLayoutEffect(() => {
    if (!focused.current || focused.current.isConnected) return;
    focused.current = null;
    if (document.hasFocus() && document.activeElement === document.body)
      document.querySelector<HTMLElement>('.composer textarea')?.focus();
  });
}
