import { useLayoutEffect, useRef } from 'preact/hooks';

/**
 * When the control that has the focus goes away, as an answered approval does, the message box gets it.
 * Otherwise a keyboard user would start again from the top of the page.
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
