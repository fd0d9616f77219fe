import type { ButtonHTMLAttributes } from 'preact';

/** For `focusout`, which also fires when the focus only moves within the element. */
export function focusLeavesElement(event: FocusEvent & { currentTarget: Element }): boolean {
  return !(event.relatedTarget instanceof Node && event.currentTarget.contains(event.relatedTarget));
}

/** Where a key moves the focus in a menu, as an index for `at`. Undefined for a key that does not move it. */
export function menuIndexForKey(key: string, items: readonly Element[]): number | undefined {
  const at = items.findIndex((item) => item === document.activeElement);
  return { ArrowDown: (at + 1) % items.length, ArrowUp: at - 1, Home: 0, End: -1 }[key];
}

/** What all items of a menu share: the focus follows the pointer, and a click closes the menu before `run`. */
export function menuItemProps(close: () => void, run: () => void): ButtonHTMLAttributes<HTMLButtonElement> {
  return {
    type: 'button',
    tabIndex: -1,
    onPointerMove: ({ currentTarget }) => currentTarget.focus({ preventScroll: true }),
    onClick: () => {
      close();
      run();
    },
  };
}
