/** For `focusout`, which also fires when the focus only moves within the element. */
export function focusLeavesElement({
  currentTarget,
  relatedTarget,
}: FocusEvent & { currentTarget: Element }): boolean {
  return !(relatedTarget instanceof Node && currentTarget.contains(relatedTarget));
}

/** Where a key moves the focus in a menu, as an index for `at`. Undefined for a key that does not move it. */
export function menuIndexForKey(key: string, items: readonly Element[]): number | undefined {
  const at = items.findIndex((item) => item === document.activeElement);
  return { ArrowDown: (at + 1) % items.length, ArrowUp: at - 1, Home: 0, End: -1 }[key];
}
