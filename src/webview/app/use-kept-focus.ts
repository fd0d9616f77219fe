import { useLayoutEffect, useRef } from 'preact/hooks';

/**
 * Focuses the message box when the focused control is removed, as an answered approval is.
 * Otherwise a keyboard user would have to start again from the top of the page.
 */
export function useKeptFocus(): void {
  const focused = useRef<Element | null>(null);
  useLayoutEffect(() => {
    const note = (): void => void (focused.current = document.activeElement);
    document.addEventListener('focusin', note);
    return () => document.removeEventListener('focusin', note);
  }, []);

  useLayoutEffect(() => {
    if (!focused.current || focused.current.isConnected) return;
    focused.current = null;
    if (document.hasFocus() && document.activeElement === document.body)
      document.querySelector<HTMLElement>('.composer textarea')?.focus();
  });
}
